//! Lines up the lines of like records.

use crate::notation::write::items::{Item, Items, Role};

/// How far a line looks for a line that is merely similar.
const SIMILAR_REACH: usize = 16;

/// A place in the outline that one line of each record may take.
#[derive(Clone, Copy)]
pub struct Place {
    /// The first line that took it.
    pub line: Item,
    pub parent: Option<u32>,
    /// How many records have it.
    pub count: usize,
}

/// Every line that any record has, in an order that agrees with each record's.
#[derive(Default)]
pub struct Outline {
    pub places: Vec<Place>,
    /// Indexes into `places`, in order.
    pub order: Vec<u32>,
    /// The shape at each position of `order`.
    shapes: Vec<u64>,
}

impl Outline {
    /// Sets `positions` to where in the order each line of `record` belongs, if anywhere.
    pub fn align(&self, items: &Items, record: &[Item], positions: &mut Vec<Option<u32>>) {
        positions.clear();
        positions.resize(record.len(), None);
        if self.order.is_empty() {
            return;
        }
        positions[0] = Some(0);
        let (mut line, mut position, mut is_exact) = (1, 1, true);
        while line < record.len() {
            if self.shapes.get(position) != Some(&record[line].shape) {
                let (lines, skipped) = self.next_in_step(&record[line..], position);
                self.pair_similar(
                    items,
                    &record[line..line + lines],
                    position..position + skipped,
                    &mut positions[line..],
                );
                (line, position, is_exact) = (line + lines, position + skipped, false);
            }
            if line < record.len() {
                positions[line] = Some(position as u32);
                (line, position) = (line + 1, position + 1);
            }
        }
        if !is_exact {
            self.unpair_strays(items, record, positions);
        }
    }

    /// How many lines and positions to skip to reach the nearest pair of the same shape.
    fn next_in_step(&self, lines: &[Item], position: usize) -> (usize, usize) {
        let ahead = &self.shapes[position..];
        let mut best = (lines.len(), ahead.len());
        for (skipped_lines, line) in lines.iter().enumerate() {
            let Some(reach) = (best.0 + best.1).checked_sub(skipped_lines).filter(|&reach| reach > 0) else { break };
            if let Some(skipped) = ahead.iter().take(reach).position(|&shape| shape == line.shape) {
                best = (skipped_lines, skipped);
            }
        }
        best
    }

    fn pair_similar(
        &self,
        items: &Items,
        lines: &[Item],
        mut ahead: std::ops::Range<usize>,
        positions: &mut [Option<u32>],
    ) {
        for (line, paired) in lines.iter().zip(positions) {
            let scores = ahead
                .clone()
                .take(SIMILAR_REACH)
                .map(|position| (similarity(items, line, &self.at(position).line), position));
            if let Some((_, position)) =
                scores.filter(|&(score, _)| score > 0).min_by_key(|&(score, _)| std::cmp::Reverse(score))
            {
                (*paired, ahead.start) = (Some(position as u32), position + 1);
            }
        }
    }

    /// Lines under one title cannot take the places under another.
    fn unpair_strays(&self, items: &Items, record: &[Item], positions: &mut [Option<u32>]) {
        let is_title = |line: &Item| items.bytes(line).ends_with(b":") || items.atoms(line.text).len() == 1;
        let mut parents = Parents::default();
        for (line, position) in record.iter().zip(positions) {
            let parent = parents.of(line);
            *position = position.filter(|&position| match (parent, self.at(position as usize).parent) {
                (Some((own, place)), Some(usual)) => {
                    place == Some(usual) || !is_title(&own) && !is_title(&self.places[usual as usize].line)
                }
                (own, usual) => own.is_none() && usual.is_none(),
            });
            parents.open(line, position.map(|position| self.order[position as usize]));
        }
    }

    pub fn at(&self, position: usize) -> &Place {
        &self.places[self.order[position] as usize]
    }

    /// Counts `record` in, making places for its new lines, and appends each line's place to `placed`.
    pub fn add(&mut self, record: &[Item], positions: &[Option<u32>], placed: &mut Vec<u32>) {
        let start = placed.len();
        if positions.iter().all(Option::is_some) {
            placed.extend(positions.iter().flatten().map(|&position| self.order[position as usize]));
        } else {
            self.add_with_new_lines(record, positions, placed);
        }
        placed[start..].iter().for_each(|&place| self.places[place as usize].count += 1);
    }

    fn add_with_new_lines(&mut self, record: &[Item], positions: &[Option<u32>], placed: &mut Vec<u32>) {
        let (mut order, mut copied, mut parents) =
            (Vec::with_capacity(self.order.len() + record.len()), 0, Parents::default());
        for (index, (line, position)) in record.iter().zip(positions).enumerate() {
            // A new line goes after whatever is nested more deeply, so that it adopts nothing.
            let deeper = || {
                self.order[copied..]
                    .iter()
                    .take_while(|&&place| self.places[place as usize].line.depth > line.depth)
                    .count()
            };
            let next_taken = || positions[index..].iter().flatten().next().map_or(usize::MAX, |&next| next as usize);
            let end = position.map_or_else(
                || Some(deeper()).filter(|&count| count > 0).map_or(copied, |count| next_taken().min(copied + count)),
                |position| position as usize + 1,
            );
            order.extend_from_slice(&self.order[copied..end]);
            copied = end;
            let parent = parents.of(line).and_then(|(_, place)| place);
            if position.is_none() {
                order.push(self.places.len() as u32);
                self.places.push(Place { line: *line, parent, count: 0 });
            }
            placed.extend(order.last());
            parents.open(line, order.last().copied());
        }
        order.extend_from_slice(&self.order[copied..]);
        self.shapes = order.iter().map(|&place| self.places[place as usize].line.shape).collect();
        self.order = order;
    }
}

/// The place, if any, of each line that is still open.
#[derive(Default)]
struct Parents(Vec<(Item, Option<u32>)>);

impl Parents {
    fn of(&mut self, line: &Item) -> Option<(Item, Option<u32>)> {
        while self.0.pop_if(|(open, _)| open.depth >= line.depth).is_some() {}
        self.0.last().copied()
    }

    fn open(&mut self, line: &Item, place: Option<u32>) {
        self.0.push((*line, place));
    }
}

/// Above zero if the lines are the same line with other values or states.
pub fn similarity(items: &Items, a: &Item, b: &Item) -> u32 {
    if a.shape == b.shape {
        return u32::MAX;
    }
    if a.depth != b.depth || a.role != b.role || !matches!(a.role, Role::Text | Role::Row) {
        return 0;
    }
    let (a_text, b_text) = (items.text(a.text), items.text(b.text));
    let shared = 100 * (a_text.words & b_text.words).count_ones() / (a_text.words | b_text.words).count_ones().max(1);
    let has_colon = |text: &[u8]| text.contains(&b':') || text.contains(&b'=');
    match (a.label == b.label, has_colon(&a_text.bytes) && has_colon(&b_text.bytes)) {
        (true, true) => 100 + shared,
        (true, false) if shared >= 34 || a_text.layout == b_text.layout => 100 + shared,
        (false, false)
            if shared >= 50 || shared >= 33 && a_text.layout == b_text.layout && a_text.bytes.contains(&b',') =>
        {
            shared
        }
        (false, true) if shared >= 60 && a_text.words.count_ones() > 3 => shared,
        _ => 0,
    }
}
