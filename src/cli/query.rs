//! The flags that ask a question about the records.

use anyhow::Result;
use nterse::Query;

const WHERE_HELP: &str = "Keep the records for which TEST holds; repeat it for more, and all must hold. \
    TEST is FIELD OP VALUE. OP is = != < <= > >= (numbers, units and durations compare as such), \
    ~ !~ (regex; use a|b for either), or contains (an address in a prefix, an item in a list or range). \
    Such as 'CRC>0', 'state!=up', 'uptime<1h', 'prefix contains 192.0.2.7'. \
    The last line of every answer gives the number of records that match";

const FIELDS_HELP: &str = "Show only each record's name and these fields. \
    A field is a column, a label or a JSON key, or a unique part of one, in any letter case. \
    Every record has name, and many have state. An unknown field, such as ?, lists the real ones";

#[derive(clap::Args, Clone)]
pub struct QueryFlags {
    /// Keep the records and rows in which REGEX matches, with their headers; in configuration, the matching lines
    /// with their parents and children
    #[arg(short = 'm', long = "match", alias = "grep", value_name = "REGEX", allow_hyphen_values = true)]
    pattern: Option<String>,
    /// Let --match ignore letter case
    #[arg(short, long, requires = "pattern")]
    ignore_case: bool,
    #[arg(short = 'w', long = "where", value_name = "TEST", help = WHERE_HELP)]
    tests: Vec<String>,
    #[arg(long, value_name = "A,B", value_delimiter = ',', help = FIELDS_HELP)]
    fields: Vec<String>,
    /// Count the records by the values of these fields, largest count first
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "fields")]
    count_by: Vec<String>,
}

impl QueryFlags {
    pub fn query(&self) -> Result<Query> {
        let mut query = Query::default();
        query.pattern.clone_from(&self.pattern);
        query.ignore_case = self.ignore_case;
        query.tests.clone_from(&self.tests);
        query.fields.clone_from(&self.fields);
        query.count_by.clone_from(&self.count_by);
        query.check()?;
        Ok(query)
    }
}
