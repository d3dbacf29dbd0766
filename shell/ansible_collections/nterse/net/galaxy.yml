namespace: nterse
name: net
version: 0.2.0
readme: README.md
description: Compacts network-device output with nterse
authors: [The nterse contributors]
license: [Apache-2.0]
tags: [networking]
