//! What one value says by itself: `down (err-disabled)`, `Active alarms: LINK`, `is_up: false`.

use bstr::ByteSlice;

use super::{Column, Judge, Meaning, Severity, figures, marks};
use crate::analyze::terms::{has_term, is, terms, with_previous};
use crate::spec::common::health as words;
use crate::text::class::Class;
use crate::text::{has_digit, scan};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// It says nothing of health.
    Silent,
    /// An error counter at zero.
    Clean,
    /// A state that is known to be good.
    Good,
    /// A good state with more words, which no list has: `up (looped)`.
    Qualified,
    /// A state that no list has.
    Unknown,
    Bad(Severity),
}

pub(super) const FAULT: Reading = Reading::Bad(Severity::Fault);
pub(super) const NOTICE: Reading = Reading::Bad(Severity::Notice);

impl Judge {
    pub(super) fn read(&self, column: Column, label: &[u8], value: &[u8]) -> Reading {
        if column.meaning == Meaning::FreeText || value.is_empty() {
            return Reading::Silent;
        }
        if let Some(reading) = self.own_state(value) {
            return reading;
        }
        if !has_digit(value) {
            return self.read_words(column, label, value);
        }
        let reading = self.read_figures(column, label, value).max(marks::read(value));
        if value.iter().any(u8::is_ascii_alphabetic) {
            reading.max(self.read_words(column, label, value))
        } else {
            reading
        }
    }

    fn own_state(&self, value: &[u8]) -> Option<Reading> {
        let own = &self.own;
        let lists = [(&own.good_states, Reading::Good), (&own.unused_states, NOTICE), (&own.failed_states, FAULT)];
        lists.into_iter().find(|(list, _)| list.contains(value)).map(|(_, reading)| reading)
    }

    fn read_words(&self, column: Column, label: &[u8], value: &[u8]) -> Reading {
        let is_true = is(value, "true") || is(value, "yes");
        let is_false = is(value, "false") || is(value, "no");
        match column.meaning {
            Meaning::MustBeTrue if is_true || is_false => return if is_true { Reading::Good } else { FAULT },
            Meaning::MustBeFalse if is_true => return FAULT,
            Meaning::Alarm if !value[0].is_ascii_digit() && !is_nothing(value) => return FAULT,
            Meaning::State if column.of_session && is(value, "active") => return FAULT,
            _ => {}
        }
        let reading = self.read_state(column.is_state(), value);
        match reading {
            _ if is(value, "incomplete") && terms(label).any(|term| is(term, "origin")) => Reading::Silent,
            // `Admin state: down` was chosen, and `Last State: OpenConfirm` is past.
            FAULT if terms(label).any(|term| words::BY_CHOICE.contains(term)) => NOTICE,
            _ if column.meaning == Meaning::Detail && terms(label).any(is_past) => Reading::Silent,
            // `Full` is OSPF's good state, but of a duplex it shows nothing.
            Reading::Silent | Reading::Good if let Some(reading) = read_duplex(label, value) => reading,
            // `INIT/DR` is a state wherever it stands.
            Reading::Silent | Reading::Good if is_stuck_adjacency(value) => FAULT,
            _ => reading,
        }
    }

    /// The worst that the words of `value` say. Unless it `is_state`, only the plainest words count.
    pub(super) fn read_state(&self, is_state: bool, value: &[u8]) -> Reading {
        let (mut known, mut has_unknown, mut is_by_choice) = (Reading::Silent, false, false);
        let (mut before, mut in_figures) = (&value[..0], false);
        for word in scan::words(value) {
            if has_digit(word) {
                // A name such as `down-link-2` says nothing, and nor does what follows a time: `up for 3 days`.
                in_figures |= word[0].is_ascii_digit() && Class::of(word) != Class::Figure;
                if !is_state || in_figures {
                    continue;
                }
            }
            for (previous, term) in with_previous(word) {
                let previous = if previous.is_empty() { before } else { previous };
                let reading = self.read_term(is_state && !in_figures, previous, term);
                is_by_choice |= reading == NOTICE || words::BY_CHOICE.contains(term) && is(before, "down");
                has_unknown |= reading == Reading::Unknown;
                // On a port that is unused, `down` is only the result: `down (notconnect)`.
                if reading == FAULT && !is(term, "down") {
                    return FAULT;
                } else if reading != Reading::Unknown {
                    known = known.max(reading);
                }
                before = term;
            }
        }
        match known {
            FAULT if is_by_choice || is_chosen_down(value) => NOTICE,
            Reading::Good if has_unknown => Reading::Qualified,
            Reading::Silent if has_unknown => Reading::Unknown,
            _ => known,
        }
    }

    fn read_term(&self, is_state: bool, previous: &[u8], term: &[u8]) -> Reading {
        if words::NEGATIONS.contains(previous) {
            return match term {
                _ if words::GOOD_STATES.contains(term) || words::NEEDED.contains(term) => NOTICE,
                _ if is_state => Reading::Unknown,
                _ => Reading::Silent,
            };
        }
        if let Some(reading) = self.own_state(term) {
            return reading;
        }
        let is_excused = is(previous, "up") && is(term, "down") && !is_state || is(previous, "origin");
        match term {
            _ if words::GOOD_STATES.contains(term) => Reading::Good,
            _ if words::FAILED_STATES.contains(term) && !is_excused => {
                if words::BY_CHOICE.contains(previous) {
                    NOTICE
                } else {
                    FAULT
                }
            }
            _ if words::UNUSED_STATES.contains(term) => NOTICE,
            _ if (is(previous, "err") || is(previous, "error")) && words::UNUSED_AS_STATE.contains(term) => FAULT,
            _ if !is_state || words::STATE_FILLERS.contains(term) => Reading::Silent,
            _ if words::GOOD_AS_STATE.contains(term) => Reading::Good,
            _ if words::FAILED_AS_STATE.contains(term) => FAULT,
            _ if words::UNUSED_AS_STATE.contains(term) => NOTICE,
            _ => Reading::Unknown,
        }
    }
}

/// `down (disabled)`, or Huawei's `*down`.
fn is_chosen_down(value: &[u8]) -> bool {
    value.starts_with(b"*") || terms(value).any(|term| is(term, "disabled") || words::BY_CHOICE.contains(term))
}

pub(super) fn is_stuck_adjacency(text: &[u8]) -> bool {
    let state = scan::words(text).find_map(|word| word.split_once_str("/")).map(|(state, _)| state);
    state.is_some_and(|state| words::STUCK_ADJACENCIES.contains(state))
}

fn is_past(term: &[u8]) -> bool {
    is(term, "last") || is(term, "previous") || is(term, "prev")
}

pub(super) fn read_duplex(label: &[u8], value: &[u8]) -> Option<Reading> {
    let is_duplex = has_term(value, words::DUPLEX_LABELS) || has_term(label, words::DUPLEX_LABELS);
    let has = |word: &str| terms(value).any(|term| is(term, word));
    is_duplex.then(|| if has("half") && !has("full") { Reading::Bad(Severity::Odd) } else { Reading::Silent })
}

/// Whether a value says "nothing here", as an alarm or a reason may.
pub(super) fn is_nothing(value: &[u8]) -> bool {
    terms(value).next().is_none_or(|term| words::NOTHING.contains(term)) || figures::ends_in_zero(value)
}
