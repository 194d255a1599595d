//! The calibration plot.

use super::{Comparison, Entry};

const PANEL: f64 = 200.0;
const GUTTER: f64 = 64.0;
const COLUMNS: usize = 3;
/// Both axes run from here to certainty.
const LOWEST: f64 = 0.4;

impl Comparison {
    /// A calibration plot as an SVG image, with one panel for each fitted model.
    pub fn to_svg(&self) -> String {
        let step = PANEL + GUTTER;
        let width = COLUMNS as f64 * step + GUTTER / 2.0;
        let height = self.models.len().div_ceil(COLUMNS) as f64 * step + GUTTER;
        let panels = self.models.iter().enumerate().map(|(index, entry)| {
            let x = GUTTER + (index % COLUMNS) as f64 * step;
            let y = GUTTER + (index / COLUMNS) as f64 * step + 12.0;
            format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", panel(entry))
        });
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="11" fill="#222">
<title>Calibration of each rating model</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{GUTTER}" y="24" font-size="15">How often the favourite won (up), against its predicted chance (across)</text>
<text x="{GUTTER}" y="42">A calibrated model lies on the diagonal. Larger dots hold more of the {} matches.</text>
{}</svg>
"##,
            self.scored,
            panels.collect::<String>(),
        )
    }
}

fn along(chance: f64) -> f64 {
    PANEL * (chance.max(LOWEST) - LOWEST) / (1.0 - LOWEST)
}

fn panel(Entry { model, fitted, .. }: &Entry) -> String {
    let mut parts = vec![
        format!(r#"<text y="-8" font-size="13">{model}: log loss {:.4}</text>"#, fitted.log_loss),
        format!(
            r##"<path d="M0 0V{PANEL}H{PANEL}V0ZM0 {PANEL}L{PANEL} 0" fill="none" stroke="#aaa"/>"##
        ),
    ];
    for percent in [40, 60, 80, 100] {
        let at = along(f64::from(percent) / 100.0);
        parts.push(format!(
            r#"<text x="{at:.0}" y="{}" text-anchor="middle">{percent}%</text>"#,
            PANEL + 15.0
        ));
        parts.push(format!(
            r#"<text x="-5" y="{:.0}" text-anchor="end">{percent}%</text>"#,
            PANEL - at + 4.0
        ));
    }
    let total: f64 = fitted.calibration.iter().map(|band| band.matches).sum();
    for band in &fitted.calibration {
        let (x, y) = (along(band.predicted), PANEL - along(band.observed));
        let radius = 1.5 + 10.0 * (band.matches / total).sqrt();
        parts.push(format!(
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="#1769aa" opacity="0.75"/>"##
        ));
    }
    parts.join("\n") + "\n"
}
