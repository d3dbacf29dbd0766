//! The writing half of the pipeline: documents in, bytes out.

mod gate;

pub use gate::Gate;
