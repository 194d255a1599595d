//! The self-contained HTML reports.

mod parts;
mod replay;
mod sweep;

use evenmatch_telemetry::view::{self, Chart, Language, Series, Unit};
use maud::{Markup, html};

use self::parts::{assumptions, heading, region_note};
use crate::compare::{Comparison, Verdict};
use crate::simulation::Simulation;

impl Simulation {
    /// The report as one HTML file that needs nothing else.
    pub fn to_html(&self, language: Language) -> String {
        let title = format!("{} · {}", self.queue, language.pick("simulation", "시뮬레이션"));
        let body = html! {
            (heading(&self.population, self.seed, language))
            (region_note(self.region.as_ref(), language))
            (self.sections(language))
            (assumptions(&self.population, language))
        };
        view::document(&title, &body, language)
    }

    fn sections(&self, language: Language) -> Markup {
        html! {
            (view::report_sections(&self.report, language))
            h2 { (language.pick("By true skill", "실제 실력 기준")) }
            div.tiles { (self.truth_tiles(language)) }
        }
    }

    fn truth_tiles(&self, language: Language) -> Markup {
        let (truth, say) = (&self.truth, |english, korean| language.pick(english, korean));
        let count = |count: u64| Unit::Count.show(count as f64, language);
        let [accounts, left, unlucky, refused] =
            [truth.accounts, truth.left, truth.left_after_bad_run, truth.refused].map(count);
        let [gap, error] =
            [truth.team_gap, truth.rating_error].map(|n| Unit::Points.show(n, language));
        let lopsided = Unit::Share.show(truth.lopsided_share, language);
        let points = say("rating points", "레이팅 점수");
        html! {
            (view::tile(say("True team gap", "실제 팀 격차"), gap, points))
            (view::tile(say("Truly lopsided", "실제로 기운 매치"), lopsided, say("of matches", "전체 매치 중")))
            (view::tile(say("Rating error", "레이팅 오차"), error, points))
            (view::tile(
                say("Left after a bad run", "기운 매치 후 이탈"),
                unlucky,
                language.pick(format!("{left} of {accounts} left in all"), format!("전체 {accounts}명 중 {left}명 이탈")),
            ))
            (view::tile(
                say("Failed ready checks", "수락 확인 실패"),
                count(truth.failed_ready_checks),
                language.pick(format!("{} cooldowns", count(truth.cooldowns)), format!("대기 제한 {}회", count(truth.cooldowns))),
            ))
            (view::tile(
                say("Leavers", "탈주"),
                count(truth.leavers),
                language.pick(format!("{} joined by backfill", count(truth.backfilled)), format!("충원 {}명", count(truth.backfilled))),
            ))
            @if let Some(refusal) = &truth.refusal {
                (view::tile(say("Tickets refused", "거부된 티켓"), refused, refusal))
                (view::tile(
                    say("Players turned away", "거부되어 떠난 플레이어"),
                    count(truth.players_turned_away),
                    language.pick(format!("{} more split up", count(truth.players_split)), format!("파티를 나눈 플레이어 {}명", count(truth.players_split))),
                ))
            }
        }
    }
}

impl Comparison {
    /// The comparison as one HTML file that needs nothing else. `names` are those of the configs.
    pub fn to_html(&self, names: [&str; 2], language: Language) -> String {
        let (first, runs) = (&self.first, self.runs);
        let title = format!("{} · {}", first.queue, language.pick("comparison", "설정 비교"));
        let headings = [
            names[0],
            names[1],
            language.pick("Change", "변화"),
            language.pick("95% interval", "95% 신뢰 구간"),
            "",
        ];
        let body = html! {
            (heading(&first.population, first.seed, language))
            (region_note(first.region.as_ref(), language))
            div.cut.scroll { table.figures {
                thead { tr { td {} @for heading in headings { th { (heading) } } } }
                tbody {
                    @for difference in &self.differences {
                        tr.better[difference.verdict == Verdict::Better].worse[difference.verdict == Verdict::Worse] {
                            @for cell in difference.cells(language).iter().flatten() { td { (cell) } }
                        }
                    }
                }
            } }
            p.note {
                (language.pick(
                    format!("Means over {runs} populations, each played under both configs. The charts show the first."),
                    format!("모집단 {runs}개를 두 설정으로 각각 실행한 평균입니다. 차트는 첫 번째 모집단입니다."),
                ))
            }
            div.charts { @for chart in self.charts(names, language) { (chart) } }
            @for (name, run) in names.iter().zip([first, &self.second]) {
                details.run { summary { (name) } (run.sections(language)) }
            }
            (assumptions(&first.population, language))
        };
        view::document(&title, &body, language)
    }

    fn charts(&self, names: [&str; 2], language: Language) -> Vec<Chart> {
        use evenmatch_telemetry::{Figures, QueueReport, Slice};
        let (Some(first), Some(second)) = (self.first.figures(), self.second.figures()) else {
            return Vec::new();
        };
        let chart = |title,
                     unit,
                     cut: fn(&QueueReport) -> &Vec<Slice>,
                     figure: fn(&Figures) -> Option<f64>| {
            let labels = || cut(first).iter().map(|slice| &slice.name);
            let series = |name, queue| {
                let slice = |label: &String| cut(queue).iter().find(|slice| slice.name == *label);
                Series::line(name, labels().map(|label| figure(&slice(label)?.figures)))
            };
            let chart =
                Chart::new(title, unit, labels().map(|name| view::band_label(name)), language);
            chart.with(series(names[0], first)).with(series(names[1], second))
        };
        let say = |english, korean| language.pick(english, korean);
        let wait = |all: &Figures| Some(all.wait?.p90);
        let quality = |all: &Figures| Some(all.quality?.p10);
        vec![
            chart(
                say("Wait p90 by rating band", "레이팅 구간별 대기 p90"),
                Unit::Seconds,
                |q| &q.by_band,
                wait,
            ),
            chart(
                say("Quality p10 by rating band", "레이팅 구간별 품질 p10"),
                Unit::Quality,
                |q| &q.by_band,
                quality,
            ),
            chart(
                say("Wait p90 by hour (UTC)", "시간대별 대기 p90 (UTC)"),
                Unit::Seconds,
                |q| &q.by_hour,
                wait,
            ),
        ]
    }
}
