package vocab

// Signs maps what pages write beside an amount, in lower case, to its ISO 4217
// code. The code is empty where several currencies share the sign.
var Signs = map[string]string{
	"$": "", "¥": "", "￥": "", "kr": "", "kr.": "", "rs": "", "rs.": "", "₨": "", "元": "", "fr.": "", "lei": "RON", "r": "", ",-": "", ":-": "SEK",
	"€": "EUR", "euro": "EUR", "euros": "EUR", "eur": "EUR", "£": "GBP", "₹": "INR", "र": "INR", "₩": "KRW", "원": "KRW", "円": "JPY",
	"us$": "USD", "us $": "USD", "u$s": "USD", "c$": "CAD", "c $": "CAD", "ca$": "CAD", "cdn$": "CAD", "a$": "AUD", "au$": "AUD", "au $": "AUD", "nz$": "NZD",
	"hk$": "HKD", "s$": "SGD", "nt$": "TWD", "mx$": "MXN", "r$": "BRL", "s/": "PEN", "s/.": "PEN", "rmb": "CNY",
	"zł": "PLN", "pln": "PLN", "kč": "CZK", "ft": "HUF", "лв": "BGN", "лв.": "BGN", "kn": "HRK", "din": "RSD", "tl": "TRY", "₺": "TRY",
	"₽": "RUB", "руб": "RUB", "руб.": "RUB", "рублей": "RUB", "р.": "RUB", "р": "RUB", "₴": "UAH", "грн": "UAH", "грн.": "UAH", "₸": "KZT", "тг": "KZT", "тг.": "KZT", "тенге": "KZT",
	"₪": "ILS", "฿": "THB", "บาท": "THB", "₫": "VND", "đ": "VND", "vnđ": "VND", "rp": "IDR", "rp.": "IDR", "rm": "MYR", "₱": "PHP", "₦": "NGN", "৳": "BDT", "₡": "CRC", "₮": "MNT", "₾": "GEL", "₼": "AZN",
	"ksh": "KES", "dh": "", "تومان": "", "ریال": "", "ر.س": "SAR", "د.إ": "AED", "درهم": "", "جنيه": "", "kd": "KWD",
}

// SharedSigns lists the currencies that a shared sign may stand for. The page's
// country chooses among them.
var SharedSigns = map[string][]string{
	"$":  {"USD", "CAD", "AUD", "NZD", "MXN", "ARS", "CLP", "COP", "SGD", "HKD", "TWD", "UYU"},
	"¥":  {"JPY", "CNY"},
	"￥":  {"JPY", "CNY"},
	"元":  {"CNY", "TWD"},
	"kr": {"SEK", "NOK", "DKK", "ISK"},
	"rs": {"INR", "PKR", "LKR", "NPR"},
	"₨":  {"INR", "PKR", "LKR", "NPR"},
	"r":  {"ZAR"},
	"fr": {"CHF"},
	"dh": {"AED", "MAD"},
}

// WordCodes are ISO codes that are more often ordinary words or abbreviations.
var WordCodes = NewPhrases(`all|top|cup|pen|mad|bob|gel|sos|mop|cop|rub|amd|php|ssp|std|mvr|lsl|kgs|pgk|sdg|cad drawing|try`)

// Free is a price of nothing.
var Free = NewPhrases(`free|gratis|gratuit|gratuito|kostenlos|zdarma|za darmo|бесплатно|無料|免费|免費|무료`)

// DecimalComma lists the languages that write 1.234,5.
var DecimalComma = NewPhrases(`de|fr|es|it|pt|nl|sv|da|no|nb|fi|pl|cs|sk|hu|ro|bg|ru|uk|tr|el|hr|sl|sr|lt|lv|et|id|vi`)
