//! `--match`, `--where`, `--fields` and `--count-by`.
