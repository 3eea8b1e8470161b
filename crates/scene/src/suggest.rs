//! What a word that is not known may have been meant to be.

/// "did you mean", if one of `known` is close to `word`, else a list of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    if known.is_empty() {
        return "there is none to choose from".to_owned();
    }
    did_you_mean(word, known.iter().copied()).unwrap_or_else(|| {
        let more = if known.len() > 32 { ", …" } else { "" };
        format!(
            "expected one of: {}{more}",
            known[..known.len().min(32)].join(", ")
        )
    })
}

/// The hint, if one of `known` is close to `word`.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |name: &str| strsim::osa_distance(&word, &name.to_lowercase());
    // A word that needs several edits is a slip only if it is long, and begins as the name does.
    let is_slip = |distance: usize, name: &str| {
        let begins_alike = name.to_lowercase().chars().next() == word.chars().next();
        let length = word.chars().count();
        distance <= usize::from(length > 1)
            || (begins_alike && distance <= (length + 1) / 3 && length > 5)
    };
    let (distance, name) = known
        .into_iter()
        .map(|name| (distance(name), name))
        .min_by_key(|found| found.0)?;
    is_slip(distance, name).then(|| format!("did you mean `{name}`?"))
}
