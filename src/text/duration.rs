//! Lengths of time as devices write them: `00:04:31`, `3w0d`, `1w2d 03:04`, `2 days, 1 hour`, `P1DT2H`.

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
/// A bare number this large is a date in seconds since 1970, which moves forward on a restart.
const EPOCH_SECONDS: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duration {
    /// How many bytes spell it.
    pub length: usize,
    /// It is a number with no unit.
    pub is_bare: bool,
    pub seconds: f64,
    /// The smallest unit shown, below which the device cut it off.
    pub precision: f64,
}

impl Duration {
    /// The duration that `text` starts with.
    pub fn parse(text: &[u8]) -> Option<Duration> {
        let mut total = Duration { length: 0, is_bare: false, seconds: 0.0, precision: f64::INFINITY };
        let is_iso = text.starts_with(b"P");
        let mut at = usize::from(is_iso);
        while let Some(part) = next_part(text, at, is_iso, total.precision) {
            total = Duration { seconds: total.seconds + part.seconds, ..part };
            at = total.length;
            at += [&b", "[..], b" ", b",", b":"].iter().find(|gap| text[at..].starts_with(gap)).map_or(0, |g| g.len());
        }
        if total.length == 0 {
            let (seconds, length) = number(text).filter(|&(value, _)| value < EPOCH_SECONDS)?;
            total = Duration { length, is_bare: true, seconds, precision: 0.0 };
        }
        let goes_on = match text[total.length..] {
            [b'.' | b':' | b'-', next, ..] => next.is_ascii_alphanumeric() || next == b':',
            [next, ..] => next.is_ascii_alphanumeric(),
            [] => false,
        };
        (!goes_on).then_some(total)
    }

    pub fn seconds(self) -> f64 {
        self.seconds
    }

    /// Whether it is surely less than `other`, however each was rounded.
    pub fn is_less_than(self, other: Duration) -> bool {
        self.seconds < other.seconds && self.seconds + self.precision <= other.seconds
    }
}

/// A clock reading, or a number with a unit that is smaller than the last part's.
fn next_part(text: &[u8], mut at: usize, is_iso: bool, last_unit: f64) -> Option<Duration> {
    if is_iso && text.get(at) == Some(&b'T') {
        at += 1;
    }
    let (value, digits) = number(&text[at..])?;
    if last_unit >= DAY
        && let Some(clock) = clock(&text[at..], last_unit.is_finite())
    {
        return Some(Duration { length: at + clock.length, ..clock });
    }
    let start = at + digits + usize::from(text.get(at + digits) == Some(&b' '));
    let mut end = start + text[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    if is_iso {
        end = end.min(start + 1);
    }
    let is_month = is_iso && &text[start..end] == b"M" && !text[..start].contains(&b'T');
    let unit = if is_month { 30.0 * DAY } else { unit(&text[start..end])? };
    let length = end + if text[end..].starts_with(b"(s)") { 3 } else { 0 };
    (unit < last_unit).then_some(Duration { length, is_bare: false, seconds: value * unit, precision: unit })
}

/// `m:s`, `h:m:s` or `d:h:m:s`. After days, two fields are `h:m`.
fn clock(text: &[u8], after_days: bool) -> Option<Duration> {
    let (mut fields, mut length) = (Vec::new(), 0);
    while let Some((value, digits)) = number(&text[length..]) {
        if !fields.is_empty() && value >= MINUTE {
            return None;
        }
        fields.push(value);
        length += digits;
        match text[length..] {
            [b':', next, ..] if next.is_ascii_digit() && fields.len() < 4 => length += 1,
            _ => break,
        }
    }
    let units: &[f64] = match fields.len() {
        2 if after_days => &[HOUR, MINUTE],
        2.. => &[DAY, HOUR, MINUTE, 1.0][4 - fields.len()..],
        _ => return None,
    };
    let seconds = fields.iter().zip(units).map(|(value, unit)| value * unit).sum();
    Some(Duration { length, is_bare: false, seconds, precision: *units.last()? })
}

/// The value and length of the decimal that `text` starts with.
fn number(text: &[u8]) -> Option<(f64, usize)> {
    let digits = |from: usize| text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut length = Some(digits(0)).filter(|&whole| whole > 0)?;
    if text.get(length) == Some(&b'.') && digits(length + 1) > 0 {
        length += 1 + digits(length + 1);
    }
    Some((str::from_utf8(&text[..length]).ok()?.parse().ok()?, length))
}

fn unit(word: &[u8]) -> Option<f64> {
    Some(match &word.to_ascii_lowercase()[..] {
        b"y" | b"yr" | b"yrs" | b"year" | b"years" => 365.0 * DAY,
        b"mo" | b"month" | b"months" => 30.0 * DAY,
        b"w" | b"wk" | b"wks" | b"week" | b"weeks" => 7.0 * DAY,
        b"d" | b"day" | b"days" => DAY,
        b"h" | b"hr" | b"hrs" | b"hour" | b"hours" => HOUR,
        b"m" | b"min" | b"mins" | b"minute" | b"minutes" => MINUTE,
        b"s" | b"sec" | b"secs" | b"second" | b"seconds" => 1.0,
        b"us" | b"usec" | b"usecs" | b"microseconds" => 0.000_001,
        b"ms" | b"msec" | b"msecs" | b"milliseconds" => 0.001,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(text: &str) -> Duration {
        let duration = Duration::parse(text.as_bytes()).expect(text);
        assert_eq!(duration.length, text.len(), "{text}");
        duration
    }

    #[test]
    fn reads_each_vendors_spelling() {
        for (text, seconds) in [
            ("00:04:31", 271.0),
            ("4:31", 271.0),
            ("1:00:00:01", DAY + 1.0),
            ("3w0d", 21.0 * DAY),
            ("01h02m03s", 3723.0),
            ("1w2d 03:04", 9.0 * DAY + 184.0 * MINUTE),
            ("1d 2:03:04", DAY + 7384.0),
            ("1 week, 2 days, 1 minute", 9.0 * DAY + MINUTE),
            ("11week(s) 6day(s)", 83.0 * DAY),
            ("P1M2DT3M4S", 32.0 * DAY + 184.0),
            ("17", 17.0),
        ] {
            assert_eq!(whole(text).seconds, seconds, "{text}");
        }
    }

    #[test]
    fn addresses_and_dates_are_not_durations() {
        for text in [
            "192.0.2.1",
            "00:00:53:00:53:01",
            "2001:db8::1",
            "2001:2:2::2",
            "64496:100",
            "2027-01-02",
            "1798910952",
            "10G",
            "Po1",
            "5d9f",
        ] {
            assert_eq!(Duration::parse(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn stops_before_the_next_value() {
        assert_eq!(Duration::parse(b"3w0d 12").map(|found| found.length), Some(4));
        assert_eq!(Duration::parse(b"00:00:04 00:00:39").map(|found| found.length), Some(8));
    }

    #[test]
    fn coarser_rounding_is_not_a_step_back() {
        assert!(!whole("1y0w").is_less_than(whole("52w3d")));
        assert!(!whole("1d00h").is_less_than(whole("24:10:00")));
        assert!(whole("00:00:04").is_less_than(whole("3w0d")));
        assert!(whole("00:00:04").is_less_than(whole("00:00:05")));
    }
}
