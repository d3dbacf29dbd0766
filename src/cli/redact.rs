//! The flags that turn redaction on and off.

#[derive(clap::Args, Clone)]
pub struct RedactFlags {}

impl RedactFlags {
    /// What was asked for, if anything.
    pub fn choice(&self) -> Option<bool> {
        None
    }
}
