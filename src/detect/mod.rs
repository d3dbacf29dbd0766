//! Splits clean text into the output of single commands, and finds each one's spec.

use std::sync::Arc;

use crate::options::Options;
use crate::spec::{self, Spec};

/// The part of one command's output that lies in one window.
pub struct Output<'a> {
    /// The prompt or banner lines that open it, which are kept exact.
    pub opening: &'a [u8],
    pub body: &'a [u8],
    /// The command as hinted or echoed.
    pub command: Option<String>,
    pub spec: Option<Arc<Spec>>,
    /// It goes on from the previous window's last output.
    pub continued: bool,
}

pub struct Detector {
    options: Options,
    started: bool,
}

impl Detector {
    pub fn new(options: &Options) -> Detector {
        Detector { options: options.clone(), started: false }
    }

    pub fn split<'a>(&mut self, clean: &'a [u8]) -> Vec<Output<'a>> {
        let command = self.options.command.clone();
        let spec = spec::find(&self.options, command.as_deref(), clean);
        let continued = std::mem::replace(&mut self.started, true);
        vec![Output { opening: b"", body: clean, command, spec, continued }]
    }
}
