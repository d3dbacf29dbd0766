//! The flags that ask a question about the records.

use anyhow::Result;
use nterse::Query;

#[derive(clap::Args, Clone)]
pub struct QueryFlags {}

impl QueryFlags {
    pub fn query(&self) -> Result<Query> {
        Ok(Query::default())
    }
}
