//! `nterse mcp`, with the tests playing both the client and the server.
#![cfg(feature = "mcp")]

mod child;
mod exact;
mod http;
mod mock;
mod proxy;
mod results;
mod save;
mod secrets;
