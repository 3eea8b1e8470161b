//! Results in the forms that CI systems read. Users' text stays text in each.

use std::path::Path;

use carom_base::error::{printable, without_ci_commands};

use crate::golden::outcome::{Outcome, Verdict};

pub fn junit(outcomes: &[Outcome]) -> String {
    let count = |is_counted: fn(&Verdict) -> bool| {
        outcomes
            .iter()
            .filter(|outcome| is_counted(&outcome.verdict))
            .count()
    };
    let failures = count(|verdict| matches!(verdict, Verdict::Failed(_)));
    let errors = count(|verdict| matches!(verdict, Verdict::Broken(_)));
    let seconds: f64 = outcomes.iter().map(|outcome| outcome.seconds).sum();
    let totals = format!(
        r#"name="carom" tests="{}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#,
        outcomes.len()
    );
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n"
    );
    for outcome in outcomes {
        let name = xml(&outcome.name);
        let file = xml(&outcome.path.to_string_lossy());
        text += &format!(
            r#"    <testcase classname="carom" name="{name}" file="{file}" time="{:.3}""#,
            outcome.seconds
        );
        let tag = if matches!(outcome.verdict, Verdict::Broken(_)) {
            "error"
        } else {
            "failure"
        };
        text += &if outcome.is_failure() {
            format!(
                ">\n      <{tag} message=\"{}\">{}</{tag}>\n    </testcase>\n",
                xml(outcome.summary()),
                xml(&outcome.explanation())
            )
        } else {
            "/>\n".to_owned()
        };
    }
    text + "  </testsuite>\n</testsuites>\n"
}

/// XML cannot hold most control characters in any form.
fn xml(text: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(c)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A GitHub Actions workflow command that marks the scene file with the failure.
pub fn annotation(outcome: &Outcome) -> String {
    let data = |text: &str| {
        let lines: Vec<String> = text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .split('\n')
            .map(printable)
            .collect();
        lines.join("%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    // A place has its file's name as it is printed, which for an odd name is no path.
    let own_name = printable(outcome.path.display());
    let location = outcome
        .location()
        .filter(|place| place.file == own_name || Path::new(&place.file).is_file());
    let path = location
        .filter(|place| place.file != own_name)
        .map_or(outcome.path.clone(), |place| place.file.clone().into());
    // GitHub wants the path from the repository's root, whichever folder the step runs in.
    let rooted = std::env::var_os("GITHUB_WORKSPACE").zip(std::path::absolute(&path).ok());
    let path = rooted
        .and_then(|(root, path)| Some(path.strip_prefix(root).ok()?.to_owned()))
        .unwrap_or(path);
    let file = path
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let line = location.map_or(1, |place| place.line);
    let title = property(&format!("carom test {}", outcome.name));
    let arguments = format!(
        "file={},line={line},title={title}::{}",
        property(file.trim_start_matches("./")),
        data(&outcome.explanation())
    );
    format!("::error {}", without_ci_commands(&arguments))
}

/// A Markdown table.
pub fn step_summary(outcomes: &[Outcome]) -> String {
    let plain = |text: &str| -> String {
        let escape = |c: char| {
            if c.is_control() || "\\`*_[]<>&|~!#$@:".contains(c) {
                format!("&#{};", u32::from(c))
            } else {
                c.to_string()
            }
        };
        text.chars().map(escape).collect()
    };
    let failed = outcomes
        .iter()
        .filter(|outcome| outcome.is_failure())
        .count();
    let mut text = format!(
        "### carom test: {} passed, {failed} failed\n\n| scene | result | details |\n|---|---|---|\n",
        outcomes.len() - failed
    );
    for outcome in outcomes {
        let details = if matches!(outcome.verdict, Verdict::Passed) {
            String::new()
        } else {
            let lines = [vec![outcome.summary().to_owned()], outcome.further_lines()].concat();
            lines
                .iter()
                .map(|line| plain(line))
                .collect::<Vec<_>>()
                .join("<br>")
        };
        text += &format!(
            "| {} | {} | {details} |\n",
            plain(&outcome.name),
            if outcome.is_failure() {
                "**failed**"
            } else {
                "passed"
            }
        );
    }
    text + "\n"
}
