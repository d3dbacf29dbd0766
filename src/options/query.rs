//! A question about the records of the input.

/// With nothing set, it keeps everything.
#[derive(Clone, Debug, Default)]
pub struct Query {}
