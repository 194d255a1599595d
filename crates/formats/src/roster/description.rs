//! What the terms beside a name say of a player. Each term is used, or shown, or the cause of an error.

use evenmatch_terms::say;

use super::dialect::{Dialect, Level};
use super::terms::{Gap, Kind, Term, terms};
use super::translations::MESSAGES;
use super::words::{Cue, key};
use crate::error::quoted;

pub(super) const MAX_LINE_CHARS: usize = 400;

#[derive(Clone, Debug, Default)]
pub(super) struct Description {
    pub(super) skill: Option<String>,
    /// As [`Dialect::wish`] reads them.
    pub(super) roles: Vec<String>,
    pub(super) role_skills: Vec<(String, String)>,
    /// The words that qualify the whole line, such as `예비` or `불참`.
    pub(super) cues: Vec<Cue>,
    /// What was passed over, and must be shown.
    pub(super) remarks: Vec<String>,
    /// 1 if the second field can only be a peak tier, and -1 if it can only be a role.
    pub(super) vote_for_peaks: i32,
}

impl Description {
    /// Reads a cell of a table. With `is_roles`, a word such as `M` is never a tier.
    pub(super) fn of_cell(text: &str, dialect: &Dialect, is_roles: bool) -> Result<Self, String> {
        let refusal =
            |text| if is_roles { dialect.not_a_role(text) } else { dialect.not_a_level(text) };
        if text.chars().count() > MAX_LINE_CHARS {
            return Err(refusal(text));
        }
        let mut terms = terms(text, dialect);
        for term in &mut terms {
            match term.kind {
                Kind::Unknown => return Err(refusal(if is_roles { term.text } else { text })),
                Kind::SkillOrRole(_) if is_roles => term.kind = Kind::Role,
                Kind::Skill(Ok(Level::Unranked)) if is_roles => term.kind = Kind::Noise,
                _ => {}
            }
        }
        let read = Self::of(terms, dialect, false)?;
        let is_apt = read.role_skills.is_empty()
            && if is_roles {
                read.skill.is_none()
            } else {
                read.skill.is_some() && read.roles.is_empty()
            };
        if is_apt && !read.cues.contains(&Cue::NotComing) { Ok(read) } else { Err(refusal(text)) }
    }

    /// With `has_peaks`, the `M` of `name/P/M/AD` is a peak tier, not a role.
    pub(super) fn of(
        mut terms: Vec<Term<'_>>,
        dialect: &Dialect,
        has_peaks: bool,
    ) -> Result<Self, String> {
        let mut read = Self::default();
        read.take_remarks(&mut terms, dialect)?;
        if dialect.game.tier_per_role && read.take_tier_per_role(&terms, dialect) {
            return Ok(read);
        }
        read.vote_for_peaks = match &terms[..] {
            [first, second, ..] if first.is_skill() => {
                i32::from(second.is_skill()) - i32::from(second.is_role())
            }
            _ => 0,
        };
        settle_letters(&mut terms, dialect, has_peaks);
        read.take_past_tiers(&mut terms, dialect)?;
        let refused = take_refusals(&mut terms, dialect)?;
        read.take_skills(&terms, dialect)?;
        read.take_roles(&terms, dialect);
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

    /// Takes out the terms that say nothing of skills and roles.
    fn take_remarks(&mut self, terms: &mut Vec<Term<'_>>, dialect: &Dialect) -> Result<(), String> {
        let (mut kept, mut gap): (Vec<Term>, _) = (Vec::new(), Gap::None);
        for (at, term) in terms.iter().enumerate() {
            gap = gap.max(term.gap);
            let is_before_role = terms.get(at + 1).is_some_and(Term::is_role);
            match &term.kind {
                Kind::Skill(Err(cause)) => return Err(cause.clone()),
                Kind::Unknown if kept.iter().any(Term::is_skill) => {
                    return Err(dialect.not_a_role(term.text));
                }
                Kind::Unknown => return Err(dialect.not_a_level(term.text)),
                Kind::Cue(Cue::Partner) => return Err(partner_refusal(term.text, dialect)),
                Kind::Aside | Kind::Cue(Cue::Remarks) => self.remarks.push(term.text.into()),
                Kind::Cue(Cue::Reserve) if term.text == "sub" && is_before_role => {}
                Kind::Cue(cue @ (Cue::Reserve | Cue::Coming | Cue::NotComing | Cue::Also)) => {
                    self.cues.push(*cue);
                }
                // `mid or top` is one list, as `mid/top` is.
                Kind::Cue(Cue::Fillers) if ["or", "and", "랑", "이랑"].contains(&term.text) => {
                    gap = gap.max(Gap::Slash);
                }
                Kind::Noise | Kind::Cue(Cue::Fillers | Cue::NameLabels) => {}
                _ if term.text == "-"
                    && kept.last().is_some_and(|last| last.kind == Kind::Role) => {}
                _ => {
                    kept.push(Term { gap: std::mem::replace(&mut gap, Gap::None), ..term.clone() })
                }
            }
        }
        *terms = kept;
        Ok(())
    }

    /// `다5/플1!/X`: a tier for each of the game's roles, in order.
    fn take_tier_per_role(&mut self, terms: &[Term<'_>], dialect: &Dialect) -> bool {
        let mut roles = dialect.game.roles.clone();
        roles.dedup();
        let is_slot = |term: &Term| term.is_skill() || term.kind == Kind::Cue(Cue::Cannot);
        if terms.len() != roles.len() || !terms.iter().all(is_slot) {
            return false;
        }
        let takes_any = terms.iter().all(Term::is_skill);
        self.roles.extend(takes_any.then(|| "any".into()));
        for (role, term) in roles.iter().zip(terms).filter(|(_, term)| term.is_skill()) {
            self.role_skills.push((role.to_string(), term.text.into()));
            if term.mark.is_some() || !takes_any {
                self.roles.push(role.chars().chain(term.mark).collect());
            }
        }
        true
    }

    /// `전시즌 에메4`, or `Plat 1 peak`. Such a tier counts only if there is no other.
    fn take_past_tiers(
        &mut self,
        terms: &mut Vec<Term<'_>>,
        dialect: &Dialect,
    ) -> Result<(), String> {
        while let Some(at) = terms.iter().position(|term| term.kind == Kind::Cue(Cue::Past)) {
            let cue = terms.remove(at);
            let is_skill = |at: &usize| terms.get(*at).is_some_and(Term::is_skill);
            let (after, before) = (Some(at).filter(is_skill), at.checked_sub(1).filter(is_skill));
            // In `Plat 1 peak, Gold 2` and `플1(최고) 골2`, the word is the first tier's.
            let is_closed = after.is_some_and(|at| terms[at].gap >= cue.gap.max(Gap::Bracket));
            let is_label =
                terms.get(at).is_some_and(|next| next.gap == cue.gap && cue.gap == Gap::Comma);
            let tier = if is_closed && !is_label { before.or(after) } else { after.or(before) };
            let tier = tier.ok_or_else(|| unclear(cue.text, dialect))?;
            if terms.iter().filter(|term| term.is_skill()).count() > 1 {
                self.remarks.push(format!("{} {}", cue.text, terms.remove(tier).text));
            } else {
                self.remarks.push(cue.text.into());
            }
        }
        Ok(())
    }

    fn take_skills(&mut self, terms: &[Term<'_>], dialect: &Dialect) -> Result<(), String> {
        let mut skills: Vec<&Term> = terms.iter().filter(|term| term.is_skill()).collect();
        let paired: Vec<&Term> =
            terms.iter().filter(|term| term.is_skill() || term.is_role()).collect();
        let is_pair = |pair: &[&Term]| pair.len() == 2 && pair[0].is_role() != pair[1].is_role();
        let has_tier = skills.iter().any(|term| term.number().is_none());
        if has_tier && let Some(at) = skills.iter().position(|term| is_age(term)) {
            self.remarks.push(skills.remove(at).text.into());
        } else if skills.len() > 1 && paired.chunks(2).all(is_pair) {
            let roles = paired.iter().filter(|term| term.is_role()).map(|role| role.text.into());
            self.role_skills = roles.zip(skills.iter().map(|skill| skill.text.into())).collect();
            return Ok(());
        }
        let typed = skills.iter().map(|term| term.text).collect::<Vec<_>>().join(" ");
        self.skill = match skills[..] {
            [] => None,
            [_] => Some(typed),
            // A division or points in a field of their own.
            [tier, ref rest @ ..]
                if tier.number().is_none()
                    && rest.iter().all(|term| is_part_of_a_tier(term, tier))
                    && dialect.level(&typed).is_ok() =>
            {
                Some(typed)
            }
            [current, peak]
                if !dialect.game.tier_per_role && may_be_peak(current, peak, dialect) =>
            {
                self.remarks.push(peak.text.into());
                Some(current.text.into())
            }
            _ => {
                let typed = quoted(&typed);
                return Err(say!(dialect.language, "unclear-skill", typed));
            }
        };
        Ok(())
    }

    fn take_roles(&mut self, terms: &[Term<'_>], dialect: &Dialect) {
        let choices = || terms.iter().filter(|term| !term.is_skill());
        // `부 탑 주 미드` gives the first choice last.
        let is_reversed =
            choices().next().is_some_and(|term| term.kind == Kind::Cue(Cue::SecondChoice));
        let mut is_first = false;
        for term in choices() {
            // `미드 탑 다 가능` means both of them.
            let means_both =
                self.roles.len() > 1 && term.text.starts_with('다') && is_any(term, dialect);
            if term.is_role() && !means_both {
                let place = if is_first && is_reversed { 0 } else { self.roles.len() };
                self.roles.insert(place, term.text.chars().chain(term.mark).collect());
            }
            is_first = term.kind == Kind::Cue(Cue::FirstChoice);
        }
    }
}

/// Makes a skill or a role of each word that can be both.
fn settle_letters(terms: &mut [Term<'_>], dialect: &Dialect, has_peaks: bool) {
    for at in 0..terms.len() {
        let Kind::SkillOrRole(level) = terms[at].kind.clone() else { continue };
        let (before, term, after) = (&terms[..at], &terms[at], &terms[at + 1..]);
        let is_sure = |term: &Term| matches!(term.kind, Kind::Skill(_)) && !is_age(term);
        let is_skill = match (before, after) {
            _ if term.number().is_some() => !terms.iter().any(is_sure),
            ([.., cue], _) if cue.kind == Kind::Cue(Cue::Past) => true,
            ([.., cue], _) if matches!(cue.kind, Kind::Cue(_)) => false,
            ([current], [_, ..]) if current.is_skill() && !is_age(current) => {
                has_peaks && term.gap > Gap::Space && may_be_peak(current, term, dialect)
            }
            _ if before.iter().any(is_sure) => false,
            ([], [peak, rest @ ..]) if is_sure(peak) => {
                peak.gap > Gap::Space
                    && (peak.is_letter() || !rest.is_empty())
                    && may_be_peak(term, peak, dialect)
            }
            _ => !after.iter().any(is_sure),
        };
        terms[at].kind = if is_skill { Kind::Skill(Ok(level)) } else { Kind::Role };
    }
}

/// Takes out `정글 빼고` and `no jungle`, and gives those roles as refused. In `골2 말고 플4` it is
/// a tier that is taken back.
fn take_refusals(terms: &mut Vec<Term<'_>>, dialect: &Dialect) -> Result<Vec<String>, String> {
    let is_cue = |term: &Term| matches!(term.kind, Kind::Cue(Cue::Not | Cue::Except | Cue::Cannot));
    let is_named = |term: &&Term| term.is_role() && !is_any(term, dialect);
    let mut refused = Vec::new();
    while let Some(at) = terms.iter().position(is_cue) {
        let cue = terms.remove(at);
        let is_prefix = cue.kind == Kind::Cue(Cue::Not);
        let takes_rest =
            terms.iter().any(|term| is_any(term, dialect)) || key(cue.text).ends_with("but");
        let run = match is_prefix {
            true => at..at + terms[at..].iter().take_while(is_named).count(),
            false => at - terms[..at].iter().rev().take_while(is_named).count()..at,
        };
        if run.is_empty() {
            let tier = if is_prefix { Some(at) } else { at.checked_sub(1) };
            let has_other = terms.iter().filter(|term| term.is_skill()).count() > 1;
            let tier = tier.filter(|at| has_other && terms.get(*at).is_some_and(Term::is_skill));
            terms.remove(tier.ok_or_else(|| unclear(cue.text, dialect))?);
            continue;
        }
        // The word covers the roles that are listed with the nearest one.
        let gaps: Vec<Gap> = terms[run.clone()].iter().skip(1).map(|term| term.gap).collect();
        let is_tight = |gap: &&Gap| matches!(gap, Gap::None | Gap::Slash);
        let tight = match is_prefix {
            true => gaps.iter().take_while(is_tight).count(),
            false => gaps.iter().rev().take_while(is_tight).count(),
        };
        let is_uniform = gaps.iter().all(|gap| *gap == gaps[0] && *gap != Gap::Bracket);
        let count = match gaps.first() {
            Some(gap) if is_uniform && tight == 0 => {
                let is_sure =
                    takes_rest || *gap == Gap::Space && cue.kind == Kind::Cue(Cue::Except);
                is_sure.then_some(run.len()).ok_or_else(|| unclear(cue.text, dialect))?
            }
            _ => tight + 1,
        };
        let covered = if is_prefix { at..at + count } else { at - count..at };
        refused.extend(terms.drain(covered).map(|role| format!("-{}", role.text)));
    }
    Ok(refused)
}

fn is_any(term: &Term<'_>, dialect: &Dialect) -> bool {
    term.kind == Kind::Role && dialect.wish(term.text).is_some_and(|wish| wish.role.is_none())
}

/// Two digits beside a tier are an age or a year of birth, as in `민수/97/골2`.
pub(super) fn is_age(term: &Term<'_>) -> bool {
    term.text.len() == 2 && term.text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A division that the tier lacks, or points with their unit.
fn is_part_of_a_tier(term: &Term<'_>, tier: &Term<'_>) -> bool {
    let has_unit = term.text.ends_with(char::is_alphabetic);
    term.number().is_some_and(|number| has_unit && number <= 100.0 || !tier.is_full_tier())
}

/// Sign-up lists give today's tier, and then one that is no lower.
fn may_be_peak(current: &Term<'_>, peak: &Term<'_>, dialect: &Dialect) -> bool {
    let height = |term: &Term| match term.level() {
        Some(Level::Tier(tier, _)) => dialect.game.tiers.get(tier).copied(),
        Some(Level::Unranked) => Some(f64::NEG_INFINITY),
        _ => None,
    };
    let is_blank = peak.level() == Some(&Level::Unranked);
    height(current).zip(height(peak)).is_some_and(|(current, peak)| is_blank || peak >= current)
}

fn unclear(word: &str, dialect: &Dialect) -> String {
    let word = quoted(word);
    say!(dialect.language, "unclear-word", word)
}

pub(super) fn partner_refusal(word: &str, dialect: &Dialect) -> String {
    let word = quoted(word);
    say!(dialect.language, "word-names-partner", word)
}
