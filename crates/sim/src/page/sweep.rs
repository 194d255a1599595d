//! A sweep, in words and as a page.

use evenmatch_telemetry::view::{self, Chart, Language, Series, Unit};
use maud::{Markup, html};

use super::parts::{assumptions, heading};
use crate::sweep::{Sweep, Trial};

impl Sweep {
    /// How many players the queue needs, as a sentence.
    pub fn answer(&self, language: Language) -> String {
        let (queue, targets) = (&self.queue, &self.targets);
        let wait = Unit::Seconds.show(targets.wait_p90.secs_f64(), language);
        let unmatched = Unit::Share.show(targets.unmatched_share, language);
        let quality = targets.quality_p10;
        let goal = language.pick(
            format!(
                "a wait p90 of {wait}, a quality p10 of {quality} and at most {unmatched} unmatched"
            ),
            format!("목표(대기 p90 {wait}, 품질 p10 {quality}, 매칭 실패 {unmatched} 이하)"),
        );
        let count = |count: f64| Unit::Count.show(count, language);
        let players =
            Unit::Count.show_any(self.sizes.last().map(|trial| trial.players.into()), language);
        let needed = self.sizes.iter().find(|trial| Some(trial.players) == self.players_needed);
        match needed.zip(self.players_range) {
            Some((trial, (low, high))) => {
                let joins = |players| count((trial.joins_per_hour * f64::from(players) / f64::from(trial.players)).round());
                let (low, high, fewest, most) = (count(low.into()), count(high.into()), joins(low), joins(high));
                language.pick(
                    format!("{queue} needs {low} to {high} players ({fewest} to {most} joining the queue in an average hour) for {goal}."),
                    format!("{queue} 큐가 {goal}를 달성하려면 플레이어가 {low}~{high}명(시간당 평균 {fewest}~{most}명 대기) 필요합니다."),
                )
            }
            None => language.pick(
                format!("Even {players} players do not give {queue} {goal}. Look at its limits and roles."),
                format!("플레이어 {players}명으로도 {queue} 큐는 {goal}를 달성하지 못합니다. 제한과 역할을 확인하세요."),
            ),
        }
    }

    /// The sweep as one HTML file that needs nothing else.
    pub fn to_html(&self, language: Language) -> String {
        let title = format!("{} · {}", self.queue, language.pick("sweep", "설정 탐색"));
        let body = html! {
            (heading(&self.population, self.seed, language))
            p.alert.of-warning[self.players_needed.is_none()] { b { (self.answer(language)) } }
            div.charts { @for chart in self.charts(language) { (chart) } }
            h2 { (language.pick("What waiting buys", "대기 시간과 품질")) " · " code { (self.settings.join(", ")) } }
            (table(&self.trade_off, language))
            h2 { (language.pick("By number of players", "플레이어 수별")) }
            (table(&self.sizes, language))
            (assumptions(&self.population, language))
        };
        view::document(&title, &body, language)
    }

    fn charts(&self, language: Language) -> [Chart; 3] {
        let say = |english, korean| language.pick(english, korean);
        let qualities = |chart: Chart, trials: &[Trial]| {
            let p50 = Series::line("p50", trials.iter().map(|trial| trial.quality_p50));
            chart.with(p50).with(Series::line("p10", trials.iter().map(|trial| trial.quality_p10)))
        };
        let factors = self.trade_off.iter().map(|trial| format!("×{}", trial.factor));
        let trade_off = Chart::new(
            say("Quality against mean wait", "평균 대기 시간 대비 품질"),
            Unit::Quality,
            factors,
            language,
        )
        .across(Unit::Seconds, self.trade_off.iter().map(|trial| trial.wait_mean.unwrap_or(0.0)));
        let sizes =
            || self.sizes.iter().map(|trial| Unit::Count.show(trial.players.into(), language));
        let waits = Chart::new(
            say("Wait by number of players", "플레이어 수별 대기 시간"),
            Unit::Seconds,
            sizes(),
            language,
        )
        .with(Series::line(say("mean", "평균"), self.sizes.iter().map(|trial| trial.wait_mean)))
        .with(Series::line("p90", self.sizes.iter().map(|trial| trial.wait_p90)))
        .rule(self.targets.wait_p90.secs_f64());
        let quality = Chart::new(
            say("Quality by number of players", "플레이어 수별 품질"),
            Unit::Quality,
            sizes(),
            language,
        )
        .rule(self.targets.quality_p10);
        [qualities(trade_off, &self.trade_off), waits, qualities(quality, &self.sizes)]
    }
}

impl Trial {
    /// The headings of [`Trial::cells`].
    pub fn headings(language: Language) -> [&'static str; 8] {
        language.pick(
            [
                "Players",
                "Setting",
                "Mean wait",
                "Wait p90",
                "Quality p50",
                "Quality p10",
                "Unmatched",
                "Targets",
            ],
            [
                "플레이어",
                "설정",
                "평균 대기",
                "대기 p90",
                "품질 p50",
                "품질 p10",
                "매칭 실패",
                "목표",
            ],
        )
    }

    /// Its figures, as a table shows them.
    pub fn cells(&self, language: Language) -> [String; 8] {
        let verdict = match self.meets_targets {
            true => language.pick("met", "달성"),
            false => language.pick("missed", "미달"),
        };
        [
            Unit::Count.show(self.players.into(), language),
            format!("×{}", self.factor),
            Unit::Seconds.show_any(self.wait_mean, language),
            Unit::Seconds.show_any(self.wait_p90, language),
            Unit::Quality.show_any(self.quality_p50, language),
            Unit::Quality.show_any(self.quality_p10, language),
            Unit::Share.show_any(self.unmatched_share, language),
            verdict.into(),
        ]
    }
}

fn table(trials: &[Trial], language: Language) -> Markup {
    html! {
        div.cut.scroll { table.figures {
            thead { tr { @for heading in Trial::headings(language) { th { (heading) } } } }
            tbody {
                @for trial in trials {
                    tr.better[trial.meets_targets].worse[!trial.meets_targets] {
                        @for cell in trial.cells(language) { td { (cell) } }
                    }
                }
            }
        } }
    }
}
