//! Dates and times of day, as far as is needed to tell which of two is later.

use crate::text::duration::Duration;
use crate::text::scan;

const MONTHS: [&[u8]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];
/// Nothing shorter than `3/9/2026` is a date.
const MIN_DATE_BYTES: usize = 8;
const DAY: f64 = 86_400.0;
/// Counts of seconds since 1970, from 2001 to 2049.
const EPOCH_SECONDS: std::ops::Range<f64> = 1e9..2.5e9;

/// The seconds from the moment in `old` to that in `new`, if both have a date. Months count as 31 days.
pub fn seconds_between(old: &[u8], new: &[u8]) -> Option<f64> {
    let [old, new] = [seconds(old)?, seconds(new)?];
    // Of the two ways to read `03/04/2026`, the one that makes the smaller step is taken.
    let steps = [new[0] - old[0], new[1] - old[1]];
    Some(if steps[0].abs() <= steps[1].abs() { steps[0] } else { steps[1] })
}

pub fn has_date(text: &[u8]) -> bool {
    seconds(text).is_some()
}

/// The moment with the month read first, and with the day read first.
fn seconds(text: &[u8]) -> Option<[f64; 2]> {
    if text.len() < MIN_DATE_BYTES {
        return None;
    }
    if let Some(number) = str::from_utf8(text).ok().and_then(|text| text.parse::<f64>().ok()) {
        let mut scaled = [1.0, 1e3, 1e6, 1e9].into_iter().map(|per_second| number / per_second);
        return scaled.find(|seconds| EPOCH_SECONDS.contains(seconds)).map(|seconds| [seconds; 2]);
    }
    let (mut month, mut numbers, mut time_of_day) = (None, Vec::new(), None);
    for word in scan::words(text) {
        // The time may be joined to the date, as in `2026-03-09T10:15:02Z`.
        let colon = word.windows(2).position(|two| two[0].is_ascii_digit() && two[1] == b':');
        let date_end = colon.map_or(word.len(), |at| at - usize::from(at > 0 && word[at - 1].is_ascii_digit()));
        let clock = word[date_end..].iter().take_while(|byte| byte.is_ascii_digit() || b":.".contains(byte)).count();
        time_of_day = time_of_day.or(Duration::parse(&word[date_end..date_end + clock]).map(|time| time.seconds));
        for part in word[..date_end].split(|byte| !byte.is_ascii_alphanumeric()) {
            let digits = part.strip_suffix(b"T").unwrap_or(part);
            numbers.extend(str::from_utf8(digits).ok().and_then(|digits| digits.parse::<u16>().ok()).map(f64::from));
            let is_month = |name: &&[u8]| part.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(name));
            month = month.or(MONTHS.iter().position(is_month).map(|index| index as f64 + 1.0));
        }
        if word.eq_ignore_ascii_case(b"PM") || word.eq_ignore_ascii_case(b"AM") {
            let noon = if word[0].eq_ignore_ascii_case(&b'P') { DAY / 2.0 } else { 0.0 };
            time_of_day = time_of_day.map(|time| time % (DAY / 2.0) + noon);
        }
    }
    let year_at = numbers.iter().position(|number| (1970.0..2200.0).contains(number));
    let year = year_at.map_or(0.0, |at| numbers.remove(at));
    let readings = match (month, &numbers[..]) {
        (Some(month), &[day, ..]) if day <= 31.0 && (year_at.is_some() || time_of_day.is_some()) => [(month, day); 2],
        (None, &[month, day, ..]) if year_at == Some(0) && month <= 12.0 && day <= 31.0 => [(month, day); 2],
        (None, &[first, second, ..]) if year_at == Some(2) && first.max(second) <= 31.0 => {
            [(first, second), (second, first)]
        }
        _ => return None,
    };
    Some(readings.map(|(month, day)| ((year * 12.0 + month) * 31.0 + day) * DAY + time_of_day.unwrap_or(0.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_moments_are_later_in_each_spelling() {
        for (old, new) in [
            ("Mon Mar  9 10:15:02.123 UTC", "Mon Mar  9 10:15:03.001 UTC"),
            ("*23:59:59.000 UTC Thu Dec 31 2026", "*00:00:01.000 UTC Fri Jan 1 2027"),
            ("2026-03-09T10:15:02Z", "2026-03-10T09:00:00Z"),
            ("mar/09/2026 10:00:02", "apr/01/2026 08:00:00"),
            ("03/31/2026 11:59:00 AM", "03/31/2026 01:00:00 PM"),
            ("1799085103", "1799085104.5"),
        ] {
            assert!(seconds_between(old.as_bytes(), new.as_bytes()).is_some_and(|step| step > 0.0), "{old}");
        }
        for text in ["00:04:31", "3w0d", "192.0.2.1", "1500", "Marvell 2", "2 days, 03:04:05"] {
            assert!(!has_date(text.as_bytes()), "{text}");
        }
    }
}
