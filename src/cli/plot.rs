//! Rating curves as SVG.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use plotters::prelude::*;

use super::output;
use crate::arena::Elo;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];

const WIDTH: u32 = 800;
const CHART_HEIGHT: u32 = 380;
const LEGEND_LINE: u32 = 20;

pub(super) struct Curve {
    pub label: String,
    pub points: Vec<(f64, Elo)>,
}

/// Refuses any other extension, which is more likely a slip than a wish for SVG under that name.
pub(super) fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(path) } else { Err("plots are SVG, so the name must end in .svg") }
}

/// Draws each curve in a band of its 95% interval, with a legend below.
pub(super) fn save(path: &Path, x_label: &str, curves: &[Curve]) -> Result<()> {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    if points().next().is_none() {
        bail!("there is nothing to plot: no generation has been rated yet");
    }
    let right = points().map(|(x, _)| *x).fold(1e-3, f64::max);
    let bottom = points().map(|(_, elo)| elo.low).fold(0.0, f64::min) - 20.0;
    let top = points().map(|(_, elo)| elo.high).fold(0.0, f64::max) + 20.0;

    let mut svg = String::new();
    {
        let height = CHART_HEIGHT + LEGEND_LINE * curves.len() as u32 + 10;
        let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let (upper, legend) = page.split_vertically(CHART_HEIGHT);
        let mut chart = ChartBuilder::on(&upper)
            .margin(15)
            .margin_right(25)
            .x_label_area_size(42)
            .y_label_area_size(62)
            .build_cartesian_2d(0.0..right, bottom..top)?;
        let font = ("sans-serif", 16).into_font();
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(font.clone())
            .x_desc(x_label)
            .y_desc("Elo (material = 0), with 95% interval")
            .x_label_formatter(&|x| format!("{}", (x * 1000.0).round() / 1000.0))
            .y_label_formatter(&|y| format!("{y:.0}"))
            .draw()?;
        chart.draw_series(LineSeries::new([(0.0, 0.0), (right, 0.0)], BLACK.mix(0.4)))?;
        for (index, (curve, color)) in curves.iter().zip(COLORS.iter().cycle()).enumerate() {
            let edge = |figure: fn(&Elo) -> f64| curve.points.iter().map(move |(x, elo)| (*x, figure(elo)));
            let band: Vec<_> = edge(|elo| elo.high).chain(edge(|elo| elo.low).rev()).collect();
            chart.draw_series([Polygon::new(band, color.mix(0.15))])?;
            chart.draw_series(
                LineSeries::new(edge(|elo| elo.elo), color.filled().stroke_width(2)).point_size(1),
            )?;
            let y = (LEGEND_LINE as usize * index) as i32;
            legend.draw(&PathElement::new([(77, y + 6), (101, y + 6)], color.stroke_width(3)))?;
            legend.draw(&Text::new(curve.label.as_str(), (110, y), font.clone()))?;
        }
        page.present()?;
    }
    output::save(path, svg.as_bytes(), |head| String::from_utf8_lossy(head).contains("<svg"))
}
