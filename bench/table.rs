//! The results, printed as a Markdown table while they come in.

use std::fmt;
use std::fs;
use std::process::ExitCode;

use anyhow::Result;

#[derive(Clone, Copy)]
pub enum Figure {
    Ms(f64),
    Seconds(f64),
    Mib(f64),
    Bytes(usize),
    Count(usize),
}

impl Figure {
    fn value(self) -> f64 {
        match self {
            Self::Ms(value) | Self::Seconds(value) | Self::Mib(value) => value,
            Self::Bytes(count) | Self::Count(count) => count as f64,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ms(ms) => write!(f, "{} ms", rounded(ms)),
            Self::Seconds(seconds) => write!(f, "{} s", rounded(seconds)),
            Self::Mib(mib) => write!(f, "{} MiB", rounded(mib)),
            Self::Bytes(count) => write!(f, "{count} bytes"),
            Self::Count(count) => write!(f, "{count}"),
        }
    }
}

/// An upper bound.
#[derive(Clone, Copy)]
pub enum Target {
    None,
    Ratio(f64),
    Figure(Figure),
}

pub struct Table {
    missed: usize,
}

impl Table {
    pub fn begin(rounds: u16) -> Result<Self> {
        let cores = std::thread::available_parallelism()?;
        let load = fs::read_to_string("/proc/loadavg")?;
        let load = load.split(' ').next().unwrap_or_default();
        println!(
            "Medians of {rounds} rounds on {cores} cores, with a load of {load} at the start.\n"
        );
        println!("| Measure | justaskme | Baseline | Ratio | At most |\n|---|---|---|---|---|");
        Ok(Self { missed: 0 })
    }

    pub fn alone(&mut self, measure: &str, ours: Figure, limit: Figure) {
        let target = self.judge(ours.value() <= limit.value(), limit);
        println!("| {measure} | {ours} | | | {target} |");
    }

    pub fn beside(
        &mut self,
        measure: &str,
        ours: Figure,
        (name, theirs): (&str, Figure),
        target: Target,
    ) {
        let ratio = ours.value() / theirs.value();
        let target = match target {
            Target::None => String::new(),
            Target::Ratio(limit) => self.judge(ratio <= limit, as_ratio(limit)),
            Target::Figure(limit) => self.judge(ours.value() <= limit.value(), limit),
        };
        let ratio = as_ratio(ratio);
        println!("| {measure} | {ours} | {name}: {theirs} | {ratio} | {target} |");
    }

    fn judge(&mut self, is_met: bool, limit: impl fmt::Display) -> String {
        self.missed += usize::from(!is_met);
        format!("{limit}{}", if is_met { "" } else { " **missed**" })
    }

    pub fn finish(self) -> ExitCode {
        println!("\nTargets missed: {}", self.missed);
        ExitCode::from(u8::from(self.missed > 0))
    }
}

fn as_ratio(ratio: f64) -> String {
    match ratio > 0.0 && ratio <= 0.5 {
        true => format!("1/{}", rounded(ratio.recip())),
        false => rounded(ratio).to_string(),
    }
}

/// To about three digits.
fn rounded(value: f64) -> f64 {
    let scale = match value {
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    (value * scale).round() / scale
}
