//! A question about the records of the input.

/// Which records and fields to keep, or to count. With nothing set, it keeps everything.
///
/// ```
/// let mut options = nterse::Options::default();
/// options.query.tests.push("errors>0".into());
/// let capture = "Port      Errors    Drops\nEth1/1    0         0\nEth1/2    44        0\nEth1/3    0         0\n";
/// let answer = String::from_utf8(nterse::compact(capture.as_bytes(), &options)?.text).unwrap();
/// assert!(answer.contains("Eth1/2") && answer.contains("1 of 3 records"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// A regular expression that a record must match, as for `--match`.
    pub pattern: Option<String>,
    /// Lets `pattern` ignore letter case.
    pub ignore_case: bool,
    /// Tests that must all hold, such as `CRC>0`, as for `--where`.
    pub tests: Vec<String>,
    /// The fields to show beside each record's name, as for `--fields`.
    pub fields: Vec<String>,
    /// The fields whose values to count, as for `--count-by`.
    pub count_by: Vec<String>,
}

impl Query {
    /// Whether it asks nothing.
    pub fn is_empty(&self) -> bool {
        self.pattern.is_none() && !self.names_fields()
    }

    /// Whether it names a field, and so needs each record whole.
    pub fn names_fields(&self) -> bool {
        !self.tests.is_empty() || self.makes_a_table()
    }

    /// Whether the answer is a new table, rather than a part of the input.
    pub(crate) fn makes_a_table(&self) -> bool {
        !self.fields.is_empty() || !self.count_by.is_empty()
    }
}
