//! The fields that identify each record of a list: from the spec, or else inferred from both sides.

use foldhash::{HashMap, HashSet};

use super::labels::{self, Phrase};
use super::timers::Timers;
use crate::outline::words::{self, hash, hash_all, is_identifier};
use crate::outline::{Form, Record};

const MAX_KEY_FIELDS: usize = 4;
/// How many records of each kind, on each side, choose its key.
const SAMPLE_RECORDS: usize = 20_000;
/// How many lines into a block its key may stand.
const KEY_LINES: usize = 200;
/// Last words of the JSON and XML keys that name things, the likeliest first.
const NAMES: &[&str] = &[
    "name",
    "dn",
    "key",
    "prefix",
    "destination",
    "ip",
    "address",
    "addr",
    "mac",
    "id",
    "interface",
    "port",
    "neighbor",
    "peer",
    "index",
    "vlan",
];
/// The rank of a label that is not among them, but whose value looks like a name.
const UNNAMED: usize = 100;

/// A column or a label, by its hash.
type Field = u64;

/// The key of each kind of record in one list. Rows under like headers are one kind, and so are
/// blocks whose first lines are the same and therefore name nothing.
#[derive(Default)]
pub struct Keys(HashMap<u64, Vec<Field>>);

/// A record, with its side and its run. A key need only be unique within a run.
type Sample<'a> = (Record<'a>, (usize, u32));

impl Keys {
    pub fn infer(sides: [(&[Record], &[u32], &Timers); 2]) -> Keys {
        let mut kinds: HashMap<u64, Vec<Sample>> = HashMap::default();
        for (side, (records, runs, timers)) in sides.into_iter().enumerate() {
            for (&record, &run) in records.iter().zip(runs) {
                let samples = kind(record, timers).map(|kind| kinds.entry(kind).or_default());
                if let Some(samples) = samples.filter(|samples| samples.len() < (side + 1) * SAMPLE_RECORDS) {
                    samples.push((record, (side, run)));
                }
            }
        }
        let keys = kinds.into_iter().map(|(kind, samples)| {
            let (first, (side, _)) = samples[0];
            (kind, if first.is_row() { row_key(&samples, sides[side].2) } else { block_key(&samples, sides[side].2) })
        });
        Keys(keys.filter(|(_, key)| !key.is_empty()).collect())
    }

    /// A hash of a record's key values, if its kind has a key.
    pub fn signature(&self, record: Record, timers: &Timers) -> Option<u64> {
        Some(values(record, self.0.get(&kind(record, timers)?)?))
    }

    /// A record's key in words, or nothing. A cell follows its column's name unless it speaks for itself.
    pub fn describe(&self, record: Record, timers: &Timers) -> Vec<u8> {
        let key = kind(record, timers).and_then(|kind| self.0.get(&kind)).map_or(&[][..], Vec::as_slice);
        if !record.is_row() {
            return bstr::join(", ", key.iter().filter_map(|&field| Some(key_line(record, field)?.text())));
        }
        let cells = cells(record).filter(|(column, cell)| key.contains(&hash(column)) && !cell.is_empty());
        let named = |(column, cell): (&[u8], &[u8])| match is_identifier(cell) || column.is_empty() {
            true => cell.to_vec(),
            false => [column, cell].join(&b' '),
        };
        bstr::join(" ", cells.map(named))
    }
}

fn kind(record: Record, timers: &Timers) -> Option<u64> {
    match record.form() {
        _ if record.is_row() => Some(hash(&record.setting().columns)),
        Form::Show | Form::Tree if record.has_parts() => Some(timers.steady(record)),
        _ => None,
    }
}

fn cells(row: Record<'_>) -> impl Iterator<Item = (&[u8], &[u8])> {
    row.setting().columns.iter().map(Vec::as_slice).zip(row.cells())
}

fn key_line(block: Record, field: Field) -> Option<Record> {
    block.lines().skip(1).take(KEY_LINES).find(|line| labels::of_line(line.text()) == field)
}

fn values(record: Record, key: &[Field]) -> u64 {
    if record.is_row() {
        return hash_all(cells(record).filter(|(column, _)| key.contains(&hash(column))));
    }
    hash_all(key.iter().map(|&field| key_line(record, field).map(Record::text)))
}

fn distinct(samples: &[Sample], key: &[Field]) -> usize {
    samples.iter().map(|&(record, run)| (run, values(record, key))).collect::<HashSet<_>>().len()
}

/// The first few `fields` that help to tell the records apart.
fn distinguishing(samples: &[Sample], fields: impl Iterator<Item = Field>) -> Vec<Field> {
    let (mut key, mut best) = (Vec::new(), distinct(samples, &[]));
    for field in fields {
        if best == samples.len() || key.len() == MAX_KEY_FIELDS {
            break;
        }
        key.push(field);
        match distinct(samples, &key) {
            count if count > best => best = count,
            _ => _ = key.pop(),
        }
    }
    key
}

fn is_declared(record: Record, name: &[u8]) -> bool {
    record.setting().spec.iter().flat_map(|spec| &spec.key).any(|label| labels::names_column(label, name))
}

fn row_key(samples: &[Sample], timers: &Timers) -> Vec<Field> {
    let row = samples[0].0;
    let declared: Vec<_> = cells(row).filter(|(column, _)| is_declared(row, column)).map(|it| hash(it.0)).collect();
    let steady: Vec<_> =
        cells(row).zip(timers.steady_columns(row)).filter_map(|(it, steady)| steady.then_some(it)).collect();
    let is_name = |field: Field| steady.iter().any(|(column, cell)| hash(column) == field && is_identifier(cell));
    let fields = steady.iter().map(|(column, _)| hash(column));
    if !declared.is_empty() {
        return declared;
    }
    let mut key = distinguishing(samples, fields.clone());
    // A column before the name, such as the VLAN before a MAC address, may turn out to be needless.
    while key.len() > 1
        && !is_name(key[0])
        && is_name(key[1])
        && distinct(samples, &key[1..]) == distinct(samples, &key)
    {
        key.remove(0);
    }
    if key.is_empty() {
        key.extend(fields.clone().take(2).find(|&field| is_name(field)).or(fields.clone().next()));
    }
    key
}

/// A block's key is made only of lines that look like names, and must be unique.
fn block_key(samples: &[Sample], timers: &Timers) -> Vec<Field> {
    if distinct(samples, &[]) == samples.len() {
        return Vec::new();
    }
    let block = samples[0].0;
    let rank = |line: Record| {
        let label = labels::before_colon(line.text())?;
        let phrase = Phrase::new(label);
        let by_label =
            NAMES.iter().position(|name| block.form() == Form::Tree && phrase.last_word() == name.as_bytes());
        let by_value = words::split(&line.text()[label.len()..]).any(is_identifier).then_some(UNNAMED);
        let is_value = line.text().len() > label.len() + 1 && timers.of(line).is_empty();
        let rank = if is_declared(block, label) { Some(0) } else { by_label.or(by_value).map(|rank| rank + 1) };
        Some((rank.filter(|_| is_value)?, labels::of_line(line.text())))
    };
    // The block's own members come before those of the lists in it.
    let own: Vec<_> = block.indented_parts().into_iter().filter(|part| !part.has_parts()).filter_map(rank).collect();
    let mut ranked =
        if own.is_empty() { block.lines().skip(1).take(KEY_LINES).filter_map(rank).collect() } else { own };
    let ranked_by_spec = ranked.iter().filter(|&&(rank, _)| rank == 0).count();
    // YANG and most devices put the key first.
    let has_key_first = ranked.first().is_some_and(|&(rank, _)| rank <= UNNAMED);
    ranked[usize::from(has_key_first && ranked_by_spec == 0)..].sort_by_key(|&(rank, _)| rank);
    let key = distinguishing(samples, ranked.into_iter().map(|(_, field)| field).take(4 * MAX_KEY_FIELDS));
    if distinct(samples, &key) == samples.len() { key } else { Vec::new() }
}
