//! Makes recorded calls natively, so that the JavaScript tests can compare the bits.
//!
//! Each line in is a call's name and its arguments' bits, and each line out its results' bits.

use std::error::Error;
use std::io::stdin;

fn main() -> Result<(), Box<dyn Error>> {
    let mut module = tangere_wasm::Module::default();
    for line in stdin().lines() {
        let line = line?;
        let mut words = line.split(' ');
        let name = words.next().unwrap_or_default();
        let arguments = words.map(|word| u64::from_str_radix(word, 16).map(f64::from_bits));
        let results = module.replay(name, &arguments.collect::<Result<Vec<_>, _>>()?);
        let results = results.ok_or_else(|| format!("there is no call {name:?}"))?;
        let words: Vec<_> =
            results.iter().map(|result| format!("{:x}", result.to_bits())).collect();
        println!("{}", words.join(" "));
    }
    Ok(())
}
