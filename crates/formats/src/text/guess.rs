//! Which encoding some bytes are in. Statistical detectors fail on short Korean files, so each
//! candidate must decode strictly and look like its language.

use encoding_rs::{DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The encoding that a file's first bytes give away: by a byte-order mark, or UTF-16's zeros.
pub(super) fn from_opening(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    let opening = &bytes[..bytes.len().min(512)];
    let zeros = |from| opening.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count();
    let mostly = |many: usize, few: usize| many > opening.len() / 16 && many > 4 * few;
    match (zeros(0), zeros(1)) {
        (even, odd) if mostly(odd, even) => Some(UTF_16LE),
        (even, odd) if mostly(even, odd) => Some(UTF_16BE),
        _ => None,
    }
}

/// The encoding of bytes that are not all ASCII. Unless `ended`, they may stop inside a character.
pub(super) fn from_sample(bytes: &[u8], ended: bool) -> Option<&'static Encoding> {
    if is_mostly_utf8(bytes) {
        Some(UTF_8)
    } else if decodes(EUC_KR, bytes, ended) && looks_korean(bytes) {
        Some(EUC_KR)
    } else if looks_western(bytes) {
        Some(WINDOWS_1252)
    } else {
        None
    }
}

/// Damaged UTF-8 counts too, so that the damage is reported instead of read as another encoding.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        damaged += chunk.invalid().len();
    }
    sound >= 4 * damaged
}

fn decodes(encoding: &'static Encoding, bytes: &[u8], ended: bool) -> bool {
    let mut text = String::with_capacity(3 * bytes.len() + 16);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, ended);
    result == DecoderResult::InputEmpty
}

/// Whether most characters are everyday Hangul. Chinese and Japanese often decode as CP949 too,
/// but into Hanja and rare syllables.
fn looks_korean(mut bytes: &[u8]) -> bool {
    let (mut everyday, mut rare) = (0, 0);
    while let [lead, trail, ..] = *bytes {
        match (lead, trail) {
            (..0x80, _) => {}
            (0xA1..=0xA4 | 0xB0..=0xC8, 0xA1..) => everyday += 1,
            _ => rare += 1,
        }
        bytes = &bytes[if lead.is_ascii() { 1 } else { 2 }..];
    }
    everyday >= 3 * rare
}

/// Whether the other bytes stand among ASCII ones, as accents do, and not in whole words.
fn looks_western(bytes: &[u8]) -> bool {
    const UNASSIGNED: [u8; 5] = [0x81, 0x8D, 0x8F, 0x90, 0x9D];
    bytes.split(u8::is_ascii).all(|run| run.len() <= 3)
        && !bytes.iter().any(|byte| UNASSIGNED.contains(byte))
}
