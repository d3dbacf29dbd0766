//! What a profile left out, in the words of its marker.

use crate::model::note;

/// Why a field is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    /// A spec lists it, and has its own words for it.
    Listed,
    Zero,
    Default,
    /// Nearly all of its fellows have the same value.
    Usual,
    Total,
    Timer,
    Internal,
    Legal,
    Certificate,
    /// Its record has enough fields before it.
    Further,
    /// It is no name, state or finding.
    Detail,
}

#[derive(Default)]
pub struct Omitted {
    pub fine_records: usize,
    pub repeats: usize,
    /// Records stayed only because nothing showed how they are.
    pub is_unjudged: bool,
    cuts: Vec<Cut>,
    listed: Vec<String>,
}

impl Omitted {
    pub fn of_records(fine_records: usize) -> Omitted {
        Omitted { fine_records, ..Omitted::default() }
    }

    pub fn add(&mut self, cut: Cut) {
        note(&mut self.cuts, cut);
    }

    /// Takes a spec's own words for what it drops.
    pub fn add_listed(&mut self, omits: &str) {
        for words in omits.split(", ") {
            if self.listed.iter().all(|listed| listed != words) {
                self.listed.push(words.to_owned());
            }
        }
    }

    pub fn words(&self) -> Option<String> {
        let mut parts = Vec::new();
        if self.fine_records > 0 {
            parts.push(format!("{} with no fault found", counted(self.fine_records, "record")));
        }
        if self.repeats > 0 {
            parts.push(counted(self.repeats, "repeated event"));
        }
        let mut cuts = self.cuts.clone();
        cuts.sort_unstable();
        if cuts.contains(&Cut::Detail) || cuts.contains(&Cut::Further) || self.fine_records > 0 && !cuts.is_empty() {
            cuts = vec![Cut::Detail];
        } else {
            parts.extend_from_slice(&self.listed);
        }
        let has_usual = cuts.contains(&Cut::Usual);
        for cut in cuts {
            let words = match cut {
                Cut::Listed => continue,
                Cut::Zero => "zeros",
                Cut::Default if has_usual => continue,
                Cut::Default => "defaults",
                Cut::Usual => "usual values",
                Cut::Total => "totals",
                Cut::Timer => "timers",
                Cut::Internal => "internals",
                Cut::Legal => "legal notices",
                Cut::Certificate => "certificate bodies",
                Cut::Further | Cut::Detail => "details",
            };
            if !parts.iter().any(|part| part.ends_with(words)) {
                parts.push(words.to_owned());
            }
        }
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// `1 record`, `2 records`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
