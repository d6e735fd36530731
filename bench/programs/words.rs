//! Counts and ranks words, for the seconds in its argument.
use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn text(seed: u64) -> String {
    (1..20_000u64)
        .map(|i| format!("w{:x} ", (i * i + seed) % 3001))
        .collect()
}

#[inline(never)]
fn count(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_uppercase()).or_default() += 1;
    }
    counts
}

#[inline(never)]
fn rank(counts: HashMap<String, usize>) -> BTreeMap<String, usize> {
    let mut pairs: Vec<_> = counts.into_iter().collect();
    pairs.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    pairs.into_iter().map(|pair| pair.0).zip(1..).collect()
}

fn main() {
    let seconds = std::env::args().nth(1).and_then(|text| text.parse().ok());
    let start = Instant::now();
    for seed in (0..).take_while(|_| start.elapsed().as_secs_f64() < seconds.unwrap_or(0.0)) {
        black_box(rank(count(&text(seed))));
    }
}
