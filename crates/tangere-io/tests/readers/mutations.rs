//! Seeded damage to every sample: each must load soundly or be refused, within its memory.

use fastrand::Rng;

use crate::promises::{MAX_DECODED_BYTES, read_and_check};
use crate::support::{sample, sample_names};

const ROUNDS: u64 = 4000;

const WORDS: [&str; 14] = [
    "0",
    "1",
    "3",
    "-1",
    "255",
    "65536",
    "4294967295",
    "9007199254740992",
    "1e39",
    "nan",
    "\\\n",
    "#",
    "\n",
    "\u{feff}",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..bytes.len());
    let end = bytes.len().min(at + random.usize(1..40));
    match random.u8(..8) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[at] = random.u8(..),
        2 => bytes[at..end.min(at + 4)].fill(if random.bool() { 0xff } else { 0 }),
        3 => drop(bytes.drain(at + 1..end)),
        4 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        // Changing a number keeps the syntax, and so reaches the checks behind it.
        kind => {
            let Some(start) = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()) else {
                return;
            };
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            if kind == 5 {
                bytes[start] = random.u8(b'0'..=b'9');
            } else {
                bytes.splice(start..start + length, WORDS[random.usize(..WORDS.len())].bytes());
            }
        }
    }
}

#[test]
fn damaged_samples_load_soundly_or_are_refused() {
    for name in sample_names("") {
        let (clean, mut loaded) = (sample(&name), 0);
        for seed in 0..ROUNDS {
            let (mut bytes, mut random) = (clean.clone(), Rng::with_seed(seed));
            (0..random.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
            let usage = allocation_counter::measure(|| {
                let outcome = std::panic::catch_unwind(|| read_and_check(&name, &bytes));
                loaded += u64::from(outcome.unwrap_or_else(|_| panic!("{name}, seed {seed}")));
            });
            assert!(usage.bytes_max <= 4 * MAX_DECODED_BYTES, "{name}, seed {seed}: {usage:?}");
        }
        assert!((1..ROUNDS).contains(&loaded), "{name}: {loaded} loaded");
    }
}
