//! What the tokens beside a name say of a player. Each token is used, or shown, or the cause of an error.

use evenmatch_terms::say;

use super::tokens::{Gap, Token, TokenKind, tokens};
use super::translations::MESSAGES;
use super::vocabulary::{Level, Vocabulary};
use super::words::{Keyword, key};
use crate::error::quoted;

pub(super) const MAX_LINE_CHARS: usize = 400;

#[derive(Clone, Debug, Default)]
pub(super) struct Description {
    pub(super) skill: Option<String>,
    /// As [`Vocabulary::role_choice`] reads them.
    pub(super) roles: Vec<String>,
    pub(super) role_skills: Vec<(String, String)>,
    /// The words that qualify the whole line, such as `예비` or `불참`.
    pub(super) keywords: Vec<Keyword>,
    /// What was passed over, and must be shown.
    pub(super) remarks: Vec<String>,
    /// 1 if the second field can only be a peak tier, and -1 if it can only be a role.
    pub(super) vote_for_peaks: i32,
}

impl Description {
    /// Reads a cell of a table. With `is_roles`, a word such as `M` is never a tier.
    pub(super) fn of_cell(
        text: &str,
        vocabulary: &Vocabulary,
        is_roles: bool,
    ) -> Result<Self, String> {
        let refusal = |text| {
            if is_roles { vocabulary.not_a_role(text) } else { vocabulary.not_a_level(text) }
        };
        if text.chars().count() > MAX_LINE_CHARS {
            return Err(refusal(text));
        }
        let mut tokens = tokens(text, vocabulary);
        for token in &mut tokens {
            match token.kind {
                TokenKind::Unknown => {
                    return Err(refusal(if is_roles { token.text } else { text }));
                }
                TokenKind::SkillOrRole(_) if is_roles => token.kind = TokenKind::Role,
                TokenKind::Skill(Ok(Level::Unranked)) if is_roles => token.kind = TokenKind::Noise,
                _ => {}
            }
        }
        let read = Self::of(tokens, vocabulary, false)?;
        let is_apt = read.role_skills.is_empty()
            && if is_roles {
                read.skill.is_none()
            } else {
                read.skill.is_some() && read.roles.is_empty()
            };
        if is_apt && !read.keywords.contains(&Keyword::NotComing) {
            Ok(read)
        } else {
            Err(refusal(text))
        }
    }

    /// With `has_peaks`, the `M` of `name/P/M/AD` is a peak tier, not a role.
    pub(super) fn of(
        mut tokens: Vec<Token<'_>>,
        vocabulary: &Vocabulary,
        has_peaks: bool,
    ) -> Result<Self, String> {
        let mut read = Self::default();
        read.take_remarks(&mut tokens, vocabulary)?;
        if vocabulary.game.tier_per_role && read.take_tier_per_role(&tokens, vocabulary) {
            return Ok(read);
        }
        read.vote_for_peaks = match &tokens[..] {
            [first, second, ..] if first.is_skill() => {
                i32::from(second.is_skill()) - i32::from(second.is_role())
            }
            _ => 0,
        };
        settle_letters(&mut tokens, vocabulary, has_peaks);
        read.take_past_tiers(&mut tokens, vocabulary)?;
        let refused = take_refusals(&mut tokens, vocabulary)?;
        read.take_skills(&tokens, vocabulary)?;
        read.take_roles(&tokens, vocabulary);
        read.roles.extend(refused);
        Ok(read)
    }

    pub(super) fn is_rated(&self) -> bool {
        self.skill.is_some() || !self.role_skills.is_empty()
    }

    /// Whether it gives neither a skill nor a role.
    pub(super) fn is_empty(&self) -> bool {
        !self.is_rated() && self.roles.is_empty()
    }

    /// Takes out the tokens that say nothing of skills and roles.
    fn take_remarks(
        &mut self,
        tokens: &mut Vec<Token<'_>>,
        vocabulary: &Vocabulary,
    ) -> Result<(), String> {
        let (mut kept, mut gap): (Vec<Token>, _) = (Vec::new(), Gap::None);
        for (at, token) in tokens.iter().enumerate() {
            gap = gap.max(token.gap);
            let is_before_role = tokens.get(at + 1).is_some_and(Token::is_role);
            match &token.kind {
                TokenKind::Skill(Err(cause)) => return Err(cause.clone()),
                TokenKind::Unknown if kept.iter().any(Token::is_skill) => {
                    return Err(vocabulary.not_a_role(token.text));
                }
                TokenKind::Unknown => return Err(vocabulary.not_a_level(token.text)),
                TokenKind::Keyword(Keyword::Partner) => {
                    return Err(partner_refusal(token.text, vocabulary));
                }
                TokenKind::Aside | TokenKind::Keyword(Keyword::Remarks) => {
                    self.remarks.push(token.text.into())
                }
                TokenKind::Keyword(Keyword::Reserve) if token.text == "sub" && is_before_role => {}
                TokenKind::Keyword(
                    keyword @ (Keyword::Reserve
                    | Keyword::Coming
                    | Keyword::NotComing
                    | Keyword::Also),
                ) => {
                    self.keywords.push(*keyword);
                }
                // `mid or top` is one list, as `mid/top` is.
                TokenKind::Keyword(Keyword::Fillers)
                    if ["or", "and", "랑", "이랑"].contains(&token.text) =>
                {
                    gap = gap.max(Gap::Slash);
                }
                TokenKind::Noise | TokenKind::Keyword(Keyword::Fillers | Keyword::NameLabels) => {}
                _ if token.text == "-"
                    && kept.last().is_some_and(|last| last.kind == TokenKind::Role) => {}
                _ => kept
                    .push(Token { gap: std::mem::replace(&mut gap, Gap::None), ..token.clone() }),
            }
        }
        *tokens = kept;
        Ok(())
    }

    /// `다5/플1!/X`: a tier for each of the game's roles, in order.
    fn take_tier_per_role(&mut self, tokens: &[Token<'_>], vocabulary: &Vocabulary) -> bool {
        let mut roles = vocabulary.game.roles.clone();
        roles.dedup();
        let is_slot =
            |token: &Token| token.is_skill() || token.kind == TokenKind::Keyword(Keyword::Cannot);
        if tokens.len() != roles.len() || !tokens.iter().all(is_slot) {
            return false;
        }
        let takes_any = tokens.iter().all(Token::is_skill);
        self.roles.extend(takes_any.then(|| "any".into()));
        for (role, token) in roles.iter().zip(tokens).filter(|(_, token)| token.is_skill()) {
            self.role_skills.push((role.to_string(), token.text.into()));
            if token.mark.is_some() || !takes_any {
                self.roles.push(role.chars().chain(token.mark).collect());
            }
        }
        true
    }

    /// `전시즌 에메4`, or `Plat 1 peak`. Such a tier counts only if there is no other.
    fn take_past_tiers(
        &mut self,
        tokens: &mut Vec<Token<'_>>,
        vocabulary: &Vocabulary,
    ) -> Result<(), String> {
        while let Some(at) =
            tokens.iter().position(|token| token.kind == TokenKind::Keyword(Keyword::Past))
        {
            let keyword = tokens.remove(at);
            let is_skill = |at: &usize| tokens.get(*at).is_some_and(Token::is_skill);
            let (after, before) = (Some(at).filter(is_skill), at.checked_sub(1).filter(is_skill));
            // In `Plat 1 peak, Gold 2` and `플1(최고) 골2`, the word is the first tier's.
            let is_closed = after.is_some_and(|at| tokens[at].gap >= keyword.gap.max(Gap::Bracket));
            let is_label = tokens
                .get(at)
                .is_some_and(|next| next.gap == keyword.gap && keyword.gap == Gap::Comma);
            let tier = if is_closed && !is_label { before.or(after) } else { after.or(before) };
            let tier = tier.ok_or_else(|| unclear(keyword.text, vocabulary))?;
            if tokens.iter().filter(|token| token.is_skill()).count() > 1 {
                self.remarks.push(format!("{} {}", keyword.text, tokens.remove(tier).text));
            } else {
                self.remarks.push(keyword.text.into());
            }
        }
        Ok(())
    }

    fn take_skills(&mut self, tokens: &[Token<'_>], vocabulary: &Vocabulary) -> Result<(), String> {
        let mut skills: Vec<&Token> = tokens.iter().filter(|token| token.is_skill()).collect();
        let paired: Vec<&Token> =
            tokens.iter().filter(|token| token.is_skill() || token.is_role()).collect();
        let is_pair = |pair: &[&Token]| pair.len() == 2 && pair[0].is_role() != pair[1].is_role();
        let has_tier = skills.iter().any(|token| token.number().is_none());
        if has_tier && let Some(at) = skills.iter().position(|token| is_age(token)) {
            self.remarks.push(skills.remove(at).text.into());
        } else if skills.len() > 1 && paired.chunks(2).all(is_pair) {
            let roles = paired.iter().filter(|token| token.is_role()).map(|role| role.text.into());
            self.role_skills = roles.zip(skills.iter().map(|skill| skill.text.into())).collect();
            return Ok(());
        }
        let typed = skills.iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
        self.skill = match skills[..] {
            [] => None,
            [_] => Some(typed),
            // A division or points in a field of their own.
            [tier, ref rest @ ..]
                if tier.number().is_none()
                    && rest.iter().all(|token| is_part_of_a_tier(token, tier))
                    && vocabulary.level(&typed).is_ok() =>
            {
                Some(typed)
            }
            [current, peak]
                if !vocabulary.game.tier_per_role && may_be_peak(current, peak, vocabulary) =>
            {
                self.remarks.push(peak.text.into());
                Some(current.text.into())
            }
            _ => {
                let typed = quoted(&typed);
                return Err(say!(vocabulary.language, "unclear-skill", typed));
            }
        };
        Ok(())
    }

    fn take_roles(&mut self, tokens: &[Token<'_>], vocabulary: &Vocabulary) {
        let choices = || tokens.iter().filter(|token| !token.is_skill());
        // `부 탑 주 미드` gives the first choice last.
        let is_reversed = choices()
            .next()
            .is_some_and(|token| token.kind == TokenKind::Keyword(Keyword::SecondChoice));
        let mut is_first = false;
        for token in choices() {
            // `미드 탑 다 가능` means both of them.
            let means_both =
                self.roles.len() > 1 && token.text.starts_with('다') && is_any(token, vocabulary);
            if token.is_role() && !means_both {
                let place = if is_first && is_reversed { 0 } else { self.roles.len() };
                self.roles.insert(place, token.text.chars().chain(token.mark).collect());
            }
            is_first = token.kind == TokenKind::Keyword(Keyword::FirstChoice);
        }
    }
}

/// Makes a skill or a role of each word that can be both.
fn settle_letters(tokens: &mut [Token<'_>], vocabulary: &Vocabulary, has_peaks: bool) {
    for at in 0..tokens.len() {
        let TokenKind::SkillOrRole(level) = tokens[at].kind.clone() else { continue };
        let (before, token, after) = (&tokens[..at], &tokens[at], &tokens[at + 1..]);
        let is_sure = |token: &Token| matches!(token.kind, TokenKind::Skill(_)) && !is_age(token);
        let is_skill = match (before, after) {
            _ if token.number().is_some() => !tokens.iter().any(is_sure),
            ([.., keyword], _) if keyword.kind == TokenKind::Keyword(Keyword::Past) => true,
            ([.., keyword], _) if matches!(keyword.kind, TokenKind::Keyword(_)) => false,
            ([current], [_, ..]) if current.is_skill() && !is_age(current) => {
                has_peaks && token.gap > Gap::Space && may_be_peak(current, token, vocabulary)
            }
            _ if before.iter().any(is_sure) => false,
            ([], [peak, rest @ ..]) if is_sure(peak) => {
                peak.gap > Gap::Space
                    && (peak.is_letter() || !rest.is_empty())
                    && may_be_peak(token, peak, vocabulary)
            }
            _ => !after.iter().any(is_sure),
        };
        tokens[at].kind = if is_skill { TokenKind::Skill(Ok(level)) } else { TokenKind::Role };
    }
}

/// Takes out `정글 빼고` and `no jungle`, and gives those roles as refused. In `골2 말고 플4` it is
/// a tier that is taken back.
fn take_refusals(
    tokens: &mut Vec<Token<'_>>,
    vocabulary: &Vocabulary,
) -> Result<Vec<String>, String> {
    let is_cue = |token: &Token| {
        matches!(token.kind, TokenKind::Keyword(Keyword::Not | Keyword::Except | Keyword::Cannot))
    };
    let is_named = |token: &&Token| token.is_role() && !is_any(token, vocabulary);
    let mut refused = Vec::new();
    while let Some(at) = tokens.iter().position(is_cue) {
        let keyword = tokens.remove(at);
        let is_prefix = keyword.kind == TokenKind::Keyword(Keyword::Not);
        let takes_rest = tokens.iter().any(|token| is_any(token, vocabulary))
            || key(keyword.text).ends_with("but");
        let run = match is_prefix {
            true => at..at + tokens[at..].iter().take_while(is_named).count(),
            false => at - tokens[..at].iter().rev().take_while(is_named).count()..at,
        };
        if run.is_empty() {
            let tier = if is_prefix { Some(at) } else { at.checked_sub(1) };
            let has_other = tokens.iter().filter(|token| token.is_skill()).count() > 1;
            let tier = tier.filter(|at| has_other && tokens.get(*at).is_some_and(Token::is_skill));
            tokens.remove(tier.ok_or_else(|| unclear(keyword.text, vocabulary))?);
            continue;
        }
        // The word covers the roles that are listed with the nearest one.
        let gaps: Vec<Gap> = tokens[run.clone()].iter().skip(1).map(|token| token.gap).collect();
        let is_tight = |gap: &&Gap| matches!(gap, Gap::None | Gap::Slash);
        let tight = match is_prefix {
            true => gaps.iter().take_while(is_tight).count(),
            false => gaps.iter().rev().take_while(is_tight).count(),
        };
        let is_uniform = gaps.iter().all(|gap| *gap == gaps[0] && *gap != Gap::Bracket);
        let count = match gaps.first() {
            Some(gap) if is_uniform && tight == 0 => {
                let is_sure = takes_rest
                    || *gap == Gap::Space && keyword.kind == TokenKind::Keyword(Keyword::Except);
                is_sure.then_some(run.len()).ok_or_else(|| unclear(keyword.text, vocabulary))?
            }
            _ => tight + 1,
        };
        let covered = if is_prefix { at..at + count } else { at - count..at };
        refused.extend(tokens.drain(covered).map(|role| format!("-{}", role.text)));
    }
    Ok(refused)
}

fn is_any(token: &Token<'_>, vocabulary: &Vocabulary) -> bool {
    token.kind == TokenKind::Role
        && vocabulary.role_choice(token.text).is_some_and(|role_choice| role_choice.role.is_none())
}

/// Two digits beside a tier are an age or a year of birth, as in `민수/97/골2`.
pub(super) fn is_age(token: &Token<'_>) -> bool {
    token.text.len() == 2 && token.text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A division that the tier lacks, or points with their unit.
fn is_part_of_a_tier(token: &Token<'_>, tier: &Token<'_>) -> bool {
    let has_unit = token.text.ends_with(char::is_alphabetic);
    token.number().is_some_and(|number| has_unit && number <= 100.0 || !tier.is_full_tier())
}

/// Sign-up lists give today's tier, and then one that is no lower.
fn may_be_peak(current: &Token<'_>, peak: &Token<'_>, vocabulary: &Vocabulary) -> bool {
    let height = |token: &Token| match token.level() {
        Some(Level::Tier(tier, _)) => vocabulary.game.tiers.get(tier).copied(),
        Some(Level::Unranked) => Some(f64::NEG_INFINITY),
        _ => None,
    };
    let is_blank = peak.level() == Some(&Level::Unranked);
    height(current).zip(height(peak)).is_some_and(|(current, peak)| is_blank || peak >= current)
}

fn unclear(word: &str, vocabulary: &Vocabulary) -> String {
    let word = quoted(word);
    say!(vocabulary.language, "unclear-word", word)
}

pub(super) fn partner_refusal(word: &str, vocabulary: &Vocabulary) -> String {
    let word = quoted(word);
    say!(vocabulary.language, "word-names-partner", word)
}
