//! The targets of `scripts/fuzz`. Each stands beside its parser, and says what must hold for any input.

pub struct Target {
    /// Panics if the parser breaks a promise.
    pub check: fn(&[u8]),
    /// Well-formed inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

const TARGETS: &[(&str, Target)] = &[
    ("repair", crate::question::fuzz::TARGET),
    ("diffs", crate::question::presentation::fuzz::TARGET),
    ("changes", crate::permit::fuzz::TARGET),
    ("masking", crate::secret::fuzz::TARGET),
    ("splicers", crate::edit::fuzz::TARGET),
    #[cfg(feature = "chats")]
    ("chats", crate::channels::chat::fuzz::TARGET),
    ("guard", crate::guard::fuzz::TARGET),
    ("paths", crate::guard::fuzz::paths::TARGET),
];

/// The last argument is the folder of the corpus, and its name is the target's.
#[cfg(fuzzing)]
static CHOSEN: std::sync::LazyLock<&Target> = std::sync::LazyLock::new(|| {
    let corpus = std::path::PathBuf::from(std::env::args_os().last().unwrap_or_default());
    let named = TARGETS.iter().find(|(name, _)| corpus.ends_with(name));
    let (_, target) = named.expect("the corpus is named after a target");
    for (number, seed) in (target.seeds)().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).expect("a writable corpus");
    }
    target
});

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(init: std::sync::LazyLock::force(&CHOSEN), |input: &[u8]| (CHOSEN.check)(input));

#[test]
fn every_fuzz_target_keeps_its_promises_on_its_seeds() {
    for (name, target) in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{name}");
        seeds.iter().for_each(|seed| (target.check)(seed));
    }
}
