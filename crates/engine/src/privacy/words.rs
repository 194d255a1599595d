//! Finding an id in free text, where it counts as a whole word.

/// The words by which a text is indexed: each run of letters and digits, and whatever stands
/// between spaces and has neither. A text that holds an id has all the words of that id.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.chain(text.split_whitespace().filter(|part| !part.contains(char::is_alphanumeric)))
}

/// The text with `with` in each place where `id` has no letter or digit beside it.
pub(super) fn replace_word(text: &str, id: &str, with: &str) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(id) {
        let end = start + id.len();
        if !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            replaced.extend([&text[copied..start], with]);
            copied = end;
        }
    }
    replaced + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_replaced_as_a_whole_word_and_can_be_found_by_its_words() {
        for (id, text, expected) in [
            ("ana", "ana, banana and (ana)", "X, banana and (X)"),
            ("forget-me", "forget-me's own, not forget-men", "X's own, not forget-men"),
            ("Hide on bush#KR1", "by Hide on bush#KR1.", "by X."),
            ("길동", "홍길동 대 길동", "홍길동 대 X"),
            ("🙂", "🙂 left", "X left"),
        ] {
            assert_eq!(replace_word(text, id, "X"), expected);
            assert!(words(id).all(|word| words(text).any(|found| found == word)), "{id}");
        }
    }
}
