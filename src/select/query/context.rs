//! The fields that records take from what they are under: their host, a VRF's heading, a table's title.

use super::table::PATH;
use crate::model::{Document, Kind, Role};
use crate::parse::names::Names;

/// Names with their values. They are owned, since a title also holds for the rows in later windows.
pub type Fields = Vec<(Vec<u8>, Vec<u8>)>;

pub struct Contexts<'d> {
    document: &'d Document,
    /// The first record of each run, once it is needed. The records of a run have one context.
    starts: Option<Vec<usize>>,
    /// The start of the run that `fields` are for.
    run: Option<usize>,
    fields: Fields,
    /// Those of the last record of the window before, if this one goes on from it.
    earlier: Fields,
}

impl<'d> Contexts<'d> {
    pub fn new(document: &'d Document, earlier: Fields) -> Contexts<'d> {
        Contexts { document, starts: None, run: None, fields: Vec::new(), earlier }
    }

    /// The context of the record at `at`, or of the record that it is in.
    pub fn of(&mut self, at: usize, names: &mut Names<'d>) -> &Fields {
        let document = self.document;
        let starts = self.starts.get_or_insert_with(|| run_starts(document));
        let start = starts[starts.partition_point(|&start| start <= at).saturating_sub(1)];
        if self.run.replace(start) == Some(start) {
            return &self.fields;
        }
        let mut named = names.context(document.header(start).unwrap_or(start));
        for holder in document.ancestors(start).filter(|&above| matches!(document.lines[above].kind, Kind::Member(_))) {
            // A VRF's name stands before its list of neighbours.
            for member in document.children(holder).take_while(|&member| document.lines[member].role == Role::Line) {
                names.of_line(member, &mut named);
            }
        }
        self.fields = named.iter().map(|field| (field.name.to_vec(), field.value.to_vec())).collect();
        let keys = document.ancestors(start).map(|above| &document.lines[above]);
        let keys = keys.filter(|line| matches!(line.kind, Kind::Member(_))).map(|line| document.cell(line, 0));
        let mut path: Vec<&[u8]> = keys.filter(|key| !key.is_empty()).collect();
        if !path.is_empty() {
            path.reverse();
            self.fields.push((PATH.to_vec(), bstr::join(".", path)));
        }
        if document.lines[..start].iter().all(|line| line.reminder) {
            self.fields.extend_from_slice(&self.earlier);
        }
        &self.fields
    }
}

fn run_starts(document: &Document) -> Vec<usize> {
    let (mut starts, mut last) = (Vec::new(), None);
    for at in document.records() {
        let goes_on = last.is_some_and(|last| document.end(last) == at && document.parent(last) == document.parent(at));
        if !goes_on {
            starts.push(at);
        }
        last = Some(at);
    }
    starts
}
