//! Times `nterse::compact` on each file named, with no process start or I/O. `benches/run.py` calls it.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs, io};

const TIME_FOR_EACH: Duration = Duration::from_secs(1);

fn main() -> io::Result<()> {
    println!("| Library call | Bytes | ms |\n| --- | --- | --- |");
    for path in env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from) {
        let (input, start, mut least) = (fs::read(&path)?, Instant::now(), Duration::MAX);
        while start.elapsed() < TIME_FOR_EACH {
            let call = Instant::now();
            black_box(nterse::compact(&input, &nterse::Options::default())?);
            least = least.min(call.elapsed());
        }
        let name = path.file_stem().unwrap_or_default().display();
        println!("| {name} | {} | {:.3} |", input.len(), least.as_secs_f64() * 1000.0);
    }
    Ok(())
}
