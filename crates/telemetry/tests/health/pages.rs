use evenmatch_telemetry::view::{Chart, Language, Series, Unit, queue_section};
use evenmatch_telemetry::{Fact, Formed};
use evenmatch_terms::{Name, Time};
use maud::Render;

use crate::play::{formed, report_of, waiter};

#[test]
fn a_name_that_holds_markup_stays_text() {
    let region = Some(Name::literal("<script>x</script>"));
    let game = Formed { region, ..formed(Time::ZERO, vec![waiter(1, 1500.0, 3)]) };
    let page = queue_section(&report_of([Fact::Formed(game)]).queues[0], Language::Korean).0;
    assert!(page.contains("&lt;script&gt;x") && !page.contains("<script"));
    assert!(page.contains("3초"));
}

#[test]
fn a_chart_of_any_values_has_finite_coordinates() {
    for values in [vec![], vec![0.0], vec![7.0, 7.0], vec![-1e9, 1e9], vec![f64::NAN, 1.0]] {
        let series = Series::bars("bars", values.iter().copied().map(Some));
        let chart = Chart::new("Title", Unit::Points, &values, Language::English).with(series);
        let svg = chart.render().0;
        assert!(!svg.contains("\"NaN") && !svg.contains("inf\""), "{svg}");
        assert_eq!(svg.contains("<svg"), !values.is_empty());
    }
}
