//! Loss on request: profiles and the token budget.

pub mod budget;
pub mod health;

use crate::options::Options;
use crate::reader::Section;
use crate::report::Dropped;

/// Applies the profile to sections as they stream by.
pub struct Profiler {}

impl Profiler {
    pub fn new(_options: &Options) -> Profiler {
        Profiler {}
    }

    /// Removes what the profile leaves out, and says so in the document and in `dropped`.
    pub fn apply(&mut self, _section: &mut Section, _dropped: &mut Vec<Dropped>) {}
}
