//! Declarative knowledge about command families: the built-in catalogue and users' own specs.

mod additions;
mod command;
mod index;
mod load;
mod own_words;
mod pattern;
pub mod platform;
mod schema;
pub mod secrets;
mod templates;

/// The words in `specs/common/`.
pub mod common {
    include!(concat!(env!("OUT_DIR"), "/common.rs"));
}

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Serialize;

pub use self::additions::Addition;
use self::index::{Entry, Index, Rule};
pub use self::load::SpecError;
pub use self::own_words::OwnWords;
pub use self::pattern::Patterns;
pub use self::schema::{Spec, Strategy};
pub use self::templates::Templates;
#[cfg(feature = "textfsm")]
pub use self::templates::read_text;

static BUILT_IN: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::new(include!(concat!(env!("OUT_DIR"), "/index.rs"))));

/// The spec for `body`, from its command or else from its own headers and legends.
pub fn find(specs: &Specs, platform: Option<&str>, command: Option<&str>, body: &[u8]) -> Option<Arc<Spec>> {
    let command = command::normalise(command.unwrap_or_default());
    let (typed, platform) = (command::words(&command), platform.map(platform::canonical));
    let own = specs.own.as_deref();
    let best = |catalogue: &Catalogue| catalogue.index.best(&typed, platform.as_deref(), body);
    let (own_best, built_in_best) = (own.and_then(best), best(&BUILT_IN));
    if own_best.map(|fit| fit.hints) >= built_in_best.map(|fit| fit.hints) {
        return own?.spec(own_best?.entry());
    }
    let built_in = BUILT_IN.spec(built_in_best?.entry())?;
    own.and_then(|own| own.named(&built_in.name)).or(Some(built_in))
}

impl Spec {
    /// Whether the spec may drop things from output that starts with `opening`. No hint may speak against it,
    /// and unless both speak for it, a signature must: `show control connections` abbreviates
    /// `show controllers *`, yet is another platform's command.
    pub fn is_surely_for(&self, platform: Option<&str>, command: Option<&str>, opening: &[u8]) -> bool {
        let is_for_any = !self.name.contains('/') && self.also.is_empty();
        let platform = platform.map(platform::canonical);
        let on_platform = platform.map(|wanted| is_for_any || self.platforms().any(|known| known == wanted));
        let command = command.map(command::normalise);
        let fit = command
            .as_deref()
            .map(command::words)
            .filter(|typed| !typed.is_empty())
            .map(|typed| self.commands.forms().any(|form| command::fit(form, &typed).is_some()));
        let is_signed = || opening.split(|&byte| byte == b'\n').any(|line| self.signatures.open(line.trim_ascii()));
        match (on_platform, fit) {
            (Some(false), _) => false,
            (_, Some(false)) => self.commands.is_empty(),
            (Some(true), Some(true)) => true,
            _ => is_signed() || fit.is_some() && self.signatures.is_empty(),
        }
    }
}

/// An index, and those of its specs that have been parsed so far.
#[derive(Debug)]
struct Catalogue {
    index: Index,
    parsed: Vec<OnceLock<Option<Arc<Spec>>>>,
}

impl Catalogue {
    fn new(index: Index) -> Catalogue {
        Catalogue { parsed: vec![OnceLock::new(); index.entries.len()], index }
    }

    fn spec(&self, entry: usize) -> Option<Arc<Spec>> {
        let Entry { name, source, .. } = self.index.entries[entry];
        let parse = || Spec::parse(self.index.get(name), self.index.get(source)).ok().map(Arc::new);
        self.parsed[entry].get_or_init(parse).clone()
    }

    fn named(&self, name: &str) -> Option<Arc<Spec>> {
        self.spec(self.index.entries.iter().position(|entry| self.index.get(entry.name) == name)?)
    }

    fn families(&self, built_in: bool) -> impl Iterator<Item = Family> {
        self.index.entries.iter().enumerate().filter_map(move |(at, entry)| {
            Some(Family::new(&*self.spec(at)?, self.index.get(entry.platforms), built_in))
        })
    }
}

/// The specs that a run can use. The default is the built-in catalogue alone.
#[derive(Clone, Debug, Default)]
pub struct Specs {
    own: Option<Arc<Catalogue>>,
    additions: Option<Arc<[Addition]>>,
}

impl Specs {
    /// Adds the specs in `paths` (files, or folders of `<platform>/<family>.toml`) to the built-in
    /// ones. They outrank those, and earlier paths outrank later. A broken spec is left out and
    /// returned as an error.
    pub fn load(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> (Specs, Vec<SpecError>) {
        let (mut specs, mut errors) = (Vec::<(Spec, String)>::new(), Vec::new());
        let paths: Vec<_> = paths.into_iter().collect();
        let mut additions = Vec::new();
        for read in paths.iter().flat_map(|path| additions::read_all(path.as_ref())) {
            match read {
                Ok(addition) => additions.push(addition),
                Err(error) => errors.push(error),
            }
        }
        for read in paths.iter().flat_map(|path| load::read_all(path.as_ref())) {
            match read {
                Ok((spec, _)) if specs.iter().any(|(earlier, _)| earlier.name == spec.name) => {}
                Ok(spec) => specs.push(spec),
                Err(error) => errors.push(error),
            }
        }
        let own = (!specs.is_empty()).then(|| Arc::new(Catalogue::new(Index::new(&specs))));
        (Specs { own, additions: (!additions.is_empty()).then(|| additions.into()) }, errors)
    }

    /// The user's files that add to `specs/common/TOPIC.toml`.
    pub(crate) fn additions(&self, topic: &'static str) -> impl Iterator<Item = &Addition> {
        self.additions.as_deref().unwrap_or_default().iter().filter(move |addition| addition.topic == topic)
    }

    /// Every family that these specs cover, in order of name.
    pub fn families(&self) -> Vec<Family> {
        let own = self.own.iter().flat_map(|own| own.families(false));
        let mut families: Vec<_> = own.chain(BUILT_IN.families(true)).collect();
        families.sort_by(|a, b| a.name.cmp(&b.name));
        families.dedup_by(|later, first| later.name == first.name);
        families
    }
}

/// What one spec covers, and what it allows to be dropped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Family {
    /// `platform/family`.
    pub name: String,
    /// False for a user's own spec.
    pub built_in: bool,
    /// The platforms that share it.
    pub platforms: Vec<String>,
    /// Its commands, as patterns.
    pub commands: Vec<String>,
    /// The lossy profiles that it refines. All of them work on any output.
    pub profiles: Vec<&'static str>,
    /// Labels of its error counters, beside those that the built-in vocabulary knows.
    pub error_counters: Vec<String>,
    /// What `brief` leaves out, in the words of its marker.
    pub brief_omits: Option<String>,
    /// The patterns of the fields, blocks and columns that `brief` drops.
    pub brief_drops: Vec<String>,
}

impl Family {
    fn new(spec: &Spec, platforms: &str, built_in: bool) -> Family {
        let profiles = [("brief", spec.brief.is_some()), ("updown", !spec.updown.is_empty()), ("errors", spec.errors)];
        let drops = spec
            .brief
            .iter()
            .flat_map(|brief| [&brief.drop, &brief.drop_units, &brief.drop_blocks, &brief.drop_columns]);
        Family {
            name: spec.name.clone(),
            built_in,
            platforms: platforms.split_whitespace().map(str::to_owned).collect(),
            commands: spec.commands.written().map(str::to_owned).collect(),
            profiles: profiles.into_iter().filter(|(_, has)| *has).map(|(name, _)| name).collect(),
            error_counters: spec.error_counters.clone(),
            brief_omits: spec.brief.as_ref().map(|brief| brief.omits.clone()),
            brief_drops: drops.flat_map(Patterns::written).map(str::to_owned).collect(),
        }
    }
}
