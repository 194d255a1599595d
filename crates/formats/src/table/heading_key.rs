//! The form in which headings are compared.

use unicode_normalization::UnicodeNormalization;

/// A heading with its case, spaces and punctuation gone: `Home Score` and `home_score` agree.
pub(crate) fn heading_key(heading: &str) -> String {
    if heading.is_ascii() {
        let letters = heading.chars().filter(char::is_ascii_alphanumeric);
        return letters.map(|letter| letter.to_ascii_lowercase()).collect();
    }
    heading.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
