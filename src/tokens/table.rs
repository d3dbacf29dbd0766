//! The layout of the vocabulary, which the build writes and the program reads in place. Counting
//! thus has nothing to load, and touches only the pages that it needs.
//!
//! The table is `SLOTS` little-endian words, probed linearly, then the tokens' bytes in rank order.
//! A word is a token's offset above its length, so words compare as ranks do. An empty slot is 0.

const SLOTS: usize = 3 << 17;
const LENGTH_BITS: u32 = 8;

/// A number that orders tokens as their ranks do, or `None` if `token` is not one.
pub fn rank(table: &[u8], token: &[u8]) -> Option<u32> {
    let (slots, tokens) = table.split_at(4 * SLOTS);
    let words = probes(token).map(|slot| u32::from_le_bytes(slots.as_chunks().0[slot]));
    words.take_while(|&word| word != 0).find(|&word| {
        let (offset, length) = ((word >> LENGTH_BITS) as usize, usize::from(word as u8));
        length == token.len() && &tokens[offset..offset + length] == token
    })
}

/// The table of `tokens`, which are in rank order.
#[allow(dead_code, reason = "only the build script writes a table")]
pub fn build(tokens: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let (mut slots, mut bytes) = (vec![0u32; SLOTS], Vec::new());
    for token in tokens {
        let free = probes(&token).find(|&slot| slots[slot] == 0).expect("there are more slots than tokens");
        slots[free] = (bytes.len() as u32) << LENGTH_BITS | token.len() as u32;
        bytes.extend(token);
    }
    slots.into_iter().flat_map(u32::to_le_bytes).chain(bytes).collect()
}

fn probes(token: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let mix = |hash: u64, &byte: &u8| (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let first = (token.iter().fold(1, mix) >> 32) as usize % SLOTS;
    (first..SLOTS).chain(0..first)
}
