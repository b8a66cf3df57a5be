//! Dates as people spell them.

use jiff::civil::Date;

const MONTHS: &str = "january february march april may june july august september october november \
    december";

/// The date, or what is wrong with it.
pub fn parse(text: &str) -> Result<Date, &'static str> {
    const NO_DATE: &str = "is not a date: write it as YYYY-MM-DD";
    if let Ok(date) = text.parse() {
        return Ok(date);
    }
    let (mut month_named, mut numbers) = (None, Vec::new());
    let words = text.split(|c: char| !c.is_alphanumeric());
    for word in words.filter(|word| !word.is_empty()) {
        let digits = word.split(|c: char| !c.is_ascii_digit()).next();
        match digits.and_then(|digits| digits.parse::<i16>().ok()) {
            Some(number) => numbers.push(number),
            None => month_named = month_named.or_else(|| month(word)),
        }
    }
    let date = |year, month: i16, day: i16| {
        Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
    };
    let found = match (month_named, numbers.as_slice()) {
        (Some(month), &[year @ 1000..=9999, day, ..] | &[day, year @ 1000..=9999, ..]) => {
            date(year, month, day)
        }
        (None, &[year @ 1000..=9999, month, day, ..]) => date(year, month, day),
        (None, &[first, second, year @ 1000..=9999, ..]) => {
            match (date(year, second, first), date(year, first, second)) {
                // Only the day-first order is written with dots.
                (Some(one), Some(other)) if one != other && !text.contains('.') => {
                    return Err("could be day first or month first: write it as YYYY-MM-DD");
                }
                (day_first, month_first) => day_first.or(month_first),
            }
        }
        _ => None,
    };
    found.ok_or(NO_DATE)
}

fn month(word: &str) -> Option<i16> {
    let word = word.to_lowercase();
    let is_it = |name: &str| word.len() >= 3 && name.starts_with(&word);
    (1..)
        .zip(MONTHS.split(' '))
        .find_map(|(number, name)| is_it(name).then_some(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_spelling_is_read_unless_it_is_ambiguous() {
        for text in [
            "2026-12-25",
            "2026/12/25",
            "20261225",
            "25.12.2026",
            "12/25/2026",
            "25/12/2026",
            "25 Dec 2026",
            "Friday, December 25th, 2026",
            "2026-12-25T10:00:00Z",
            "25-Dec-2026",
        ] {
            assert_eq!(parse(text), Ok(jiff::civil::date(2026, 12, 25)), "{text}");
        }
        assert!(parse("01/02/2026").unwrap_err().contains("day first"));
        assert!(parse("2026-13-01").is_err());
        assert!(parse("<added>").is_err());
    }
}
