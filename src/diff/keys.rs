//! What identifies a record on one side of a comparison.

use foldhash::{HashMap, HashSet};

use super::labels;
use super::volatile::{self, Column, Timer};
use crate::outline::words::{self, bare, has_digit, hash, hash_all, is_figure, is_identifier};
use crate::outline::{Form, Outline, Record};

const MAX_KEY_COLUMNS: usize = 4;
/// How many words into a line its name may stand, as in `BGP neighbor is 192.0.2.1`.
const NAME_WORDS: usize = 6;
/// How many lines into a record its name may stand.
const NAME_LINES: usize = 8;

/// Reasons to take two records for the same one, from the strongest.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Everything but volatile values.
    Content,
    /// A row's key columns, or the labels that a spec calls the key.
    Key,
    /// The first line, and the first two lines below it that name something.
    HeadAndNames,
    HeadAndName,
    Head,
    /// The name, and all words but figures.
    NameAndWording,
    /// All words but figures, in a single line.
    Wording,
    Name,
    /// The label or opening words.
    Sort,
}

impl Likeness {
    pub const ALL: [Likeness; 9] = {
        use Likeness::*;
        [Content, Key, HeadAndNames, HeadAndName, Head, NameAndWording, Wording, Name, Sort]
    };

    /// Whether it counts only where no other record on either side shares it.
    pub fn must_be_unique(self) -> bool {
        matches!(self, Likeness::Name | Likeness::Sort)
    }
}

/// What is known of a table's columns.
#[derive(Clone, Default)]
pub struct Table {
    pub volatile: Vec<Column>,
    pub key: Vec<usize>,
}

/// The tables of one side, by setting.
pub struct Keys {
    tables: Vec<Table>,
}

impl Keys {
    /// Tables with the same header get the same key, which must suit the rows of both sides.
    pub fn infer(sides: [&Outline; 2]) -> [Keys; 2] {
        let mut rows: HashMap<&[Vec<u8>], Vec<(usize, Record)>> = HashMap::default();
        for (side, outline) in sides.iter().enumerate() {
            let lines: Vec<_> = outline.whole().lines().filter(|line| line.is_row()).collect();
            for table in lines.chunk_by(|a, b| a.setting_index() == b.setting_index()) {
                let sample = table.iter().take(SAMPLE_ROWS).map(|&row| (side, row));
                rows.entry(&table[0].setting().columns).or_default().extend(sample);
            }
        }
        let tables: HashMap<_, _> = rows.into_iter().map(|(columns, rows)| (columns, Table::infer(&rows))).collect();
        sides.map(|outline| {
            let table = |columns: &[Vec<u8>]| tables.get(columns).cloned().unwrap_or_default();
            Keys { tables: outline.settings.iter().map(|setting| table(&setting.columns)).collect() }
        })
    }

    pub fn table(&self, row: Record) -> &Table {
        &self.tables[row.setting_index()]
    }

    /// The volatile values in a record's first line, in order.
    pub fn timers<'a>(&self, line: Record<'a>) -> Vec<Timer<'a>> {
        if !line.is_row() {
            return volatile::in_text(line);
        }
        let mut start = 0;
        let cells = line.cells().zip(&self.table(line).volatile).zip(&line.setting().columns);
        let timers = cells.filter_map(|((cell, column), name)| {
            start += cell.len() + 1;
            column.timer(name, cell, start - cell.len() - 1)
        });
        timers.collect()
    }

    /// A hash of the words of a record's first line that are not volatile.
    pub fn steady(&self, line: Record) -> u64 {
        let (text, mut from) = (line.text(), 0);
        let ranges = self.timers(line).into_iter().map(|timer| timer.range).chain(Some(text.len()..text.len()));
        hash_all(ranges.flat_map(|timer| words::split(&text[std::mem::replace(&mut from, timer.end)..timer.start])))
    }

    /// A hash that records share if they are alike in this way, or `None` if it does not apply.
    pub fn signature(&self, record: Record, likeness: Likeness) -> Option<u64> {
        let text = record.text();
        let wording = || hash_all(words::split(text).map(|word| if is_figure(word) { b"0" } else { word }));
        let head_and_names = |count| {
            let names = naming_lines(record).take(count).map(|line| self.steady(line));
            record.has_parts().then(|| hash((self.steady(record), hash_all(names))))
        };
        let is_setting = record.form() == Form::Verbatim;
        match likeness {
            Likeness::Content => Some(record.lines().fold(0, |sum, line| self.steady(line).wrapping_add(sum))),
            Likeness::Key if record.is_row() => Some(hash_cells(record, &self.table(record).key)),
            Likeness::Key => declared_key(record),
            Likeness::HeadAndNames => head_and_names(2),
            Likeness::HeadAndName => head_and_names(1),
            Likeness::Head => Some(self.steady(record)),
            Likeness::Name if record.is_row() => Some(name(text)),
            _ if record.is_row() => None,
            // `vlan 10` and `vlan 20` are two things, however alike.
            _ if is_setting && record.has_parts() => None,
            Likeness::NameAndWording => Some(hash((name(text), wording()))),
            Likeness::Wording => (!record.has_parts() && !is_setting).then(wording),
            Likeness::Name => (!is_setting).then(|| name(text)),
            Likeness::Sort => Some(label(text)),
        }
    }
}

/// How many rows of each table choose its key.
const SAMPLE_ROWS: usize = 20_000;

impl Table {
    fn infer(rows: &[(usize, Record)]) -> Table {
        let setting = rows.iter().map(|(_, row)| row.setting()).find(|setting| setting.spec.is_some());
        let setting = setting.unwrap_or(rows[0].1.setting());
        let volatile = Column::all(setting);
        let columns = 0..setting.columns.len();
        let declared = setting.spec.as_ref().map_or(&[][..], |spec| &spec.key);
        let is_declared = |&at: &usize| declared.iter().any(|label| labels::names_column(label, &setting.columns[at]));
        let mut key: Vec<_> = columns.clone().filter(is_declared).collect();
        if key.is_empty() {
            key = distinguishing(rows, &columns.filter(|&at| volatile[at] == Column::Steady).collect::<Vec<_>>());
        }
        Table { volatile, key }
    }
}

/// The leftmost few `columns` that tell the rows of each table apart.
fn distinguishing(rows: &[(usize, Record)], columns: &[usize]) -> Vec<usize> {
    let distinct = |key: &[usize]| {
        let keys = rows.iter().map(|&(side, row)| (side, row.setting_index(), hash_cells(row, key)));
        keys.collect::<HashSet<_>>().len()
    };
    let (mut key, mut best) = (Vec::new(), distinct(&[]));
    for &column in columns {
        if best == rows.len() || key.len() == MAX_KEY_COLUMNS {
            break;
        }
        key.push(column);
        match distinct(&key) {
            count if count > best => best = count,
            _ => _ = key.pop(),
        }
    }
    // An earlier column, such as the VLAN before a MAC address, may turn out to be needless.
    while key.len() > 1
        && distinct(&key[1..]) == best
        && has_identifiers(rows, key[1])
        && !has_identifiers(rows, key[0])
    {
        key.remove(0);
    }
    if key.is_empty() {
        let named = columns.iter().take(2).find(|&&column| has_identifiers(rows, column));
        key.extend(named.or(columns.first()));
    }
    key
}

fn has_identifiers(rows: &[(usize, Record)], column: usize) -> bool {
    rows[0].1.cells().nth(column).is_some_and(is_identifier)
}

fn hash_cells(row: Record, columns: &[usize]) -> u64 {
    hash_all(row.cells().enumerate().filter(|(at, _)| columns.contains(at)).map(|(_, cell)| cell))
}

/// The first value of each label that the spec calls a key, near the top of a record.
fn declared_key(record: Record) -> Option<u64> {
    let spec = record.setting().spec.as_ref().filter(|_| record.has_parts())?;
    let value = |label| {
        let mut lines = record.lines().take(NAME_LINES).map(Record::text);
        lines.find_map(|text| Some(&text[labels::values(label, text).next()?]))
    };
    let values: Vec<_> = spec.key.iter().map(|label| value(label)).collect();
    values.iter().any(Option::is_some).then(|| hash(values))
}

/// The lines below a record's first that name it, for when the first does not.
pub fn naming_lines(record: Record) -> impl Iterator<Item = Record> {
    let lines = record.lines().skip(1).take(NAME_LINES);
    let names_something = |line: &Record| words::split(line.text()).skip(1).any(is_identifier);
    let any = lines.clone().any(|line| names_something(&line));
    lines.filter(move |line| !any || names_something(line))
}

/// A line's first identifier, or else its words up to a comma or a figure.
fn name(text: &[u8]) -> u64 {
    let opening = words::split(text).take(NAME_WORDS);
    let address = opening.clone().take(3).find(|word| words::is_address(word));
    if let Some(identifier) = address.or_else(|| opening.clone().find(|word| is_identifier(word))) {
        return hash(bare(identifier));
    }
    let length =
        opening.clone().position(|word| has_digit(word) || word.ends_with(b",")).map_or(NAME_WORDS, |at| at + 1);
    hash_all(opening.take(length).map(bare))
}

/// A line's words up to its colon, or else its first word. A count's label is the words after it.
fn label(text: &[u8]) -> u64 {
    let colon = text.iter().position(|byte| b":=".contains(byte)).filter(|&at| !has_digit(&text[..at]));
    match (colon, words::split(text).next()) {
        (Some(at), _) => hash_all(words::split(&text[..at])),
        (None, Some(first)) if is_figure(first) => hash_all(words::split(text).filter(|word| !is_figure(word))),
        (None, first) => hash(first),
    }
}
