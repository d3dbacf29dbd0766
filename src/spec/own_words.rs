//! What a user's `common/health*.toml` files add to the vocabulary of health.

use serde::Deserialize;

use super::Specs;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OwnWords {
    pub good_states: Words,
    pub failed_states: Words,
    pub unused_states: Words,
    pub error_counters: Words,
}

/// Words or phrases, in any letter case.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Words(Vec<String>);

impl Words {
    #[inline]
    pub fn contains(&self, text: &[u8]) -> bool {
        self.0.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
    }
}

impl OwnWords {
    pub fn of(specs: &Specs) -> OwnWords {
        let mut all = OwnWords::default();
        for own in specs.additions("health").filter_map(|file| file.parse::<OwnWords>().ok()) {
            all.good_states.0.extend(own.good_states.0);
            all.failed_states.0.extend(own.failed_states.0);
            all.unused_states.0.extend(own.unused_states.0);
            all.error_counters.0.extend(own.error_counters.0);
        }
        all
    }
}
