package value

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/vocab"
)

// A Locale is what a page reveals of how to read its values.
type Locale struct {
	Language string   // such as "de", or empty
	Region   string   // of the language tag, such as "US", or empty
	Country  string   // where the site trades, or empty
	Base     *url.URL // for relative links
}

// NewLocale reads a page's language tag and address.
//
// The tag's region names the country only where the domain does not, and never
// for "en-US", which site builders emit for shops everywhere.
func NewLocale(tag string, base *url.URL) Locale {
	language, region, _ := strings.Cut(tag, "-")
	l := Locale{Language: language, Region: strings.ToUpper(region), Base: base}
	host := base.Hostname()
	switch domain := strings.ToUpper(host[strings.LastIndexByte(host, '.')+1:]); {
	case len(domain) == 2 && !slices.Contains(vanityDomains, domain), strings.HasSuffix(host, ".com.co"):
		l.Country = domain
	case l.Region != "" && l.Region != "US":
		l.Country = l.Region
	default:
		l.Country = soleCountry[language]
	}
	return l
}

// vanityDomains belong to a country and are used everywhere.
var vanityDomains = []string{"CO", "IO", "AI", "ME", "TV", "CC", "FM"}

// soleCountry holds the languages of one country whose currency sign is shared.
var soleCountry = map[string]string{"ja": "JP", "sv": "SE", "da": "DK", "nb": "NO", "no": "NO", "is": "IS"}

// Point is the decimal separator of the page's language.
func (l Locale) Point() byte {
	if vocab.DecimalComma.Is(l.Language) && l.Region != "CH" && l.Region != "MX" {
		return ','
	}
	return '.'
}

// URL returns a link as an absolute web address. On a page read from a file, a
// link to another file counts too.
func (l Locale) URL(link string) (string, bool) {
	link = strings.TrimSpace(link)
	if link == "" || link[0] == '#' {
		return "", false
	}
	if strings.HasPrefix(link, "www.") || strings.HasPrefix(link, "//") && l.Base.Host == "" {
		link = "https://" + strings.TrimPrefix(link, "//")
	}
	address, err := l.Base.Parse(link)
	if err != nil {
		return "", false
	}
	address.RawQuery = queryEscaper.Replace(address.RawQuery)
	web := (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
	return address.String(), web || address.Scheme == "file" && l.Base.Scheme == "file"
}

var queryEscaper = strings.NewReplacer(" ", "%20", `"`, "%22", "<", "%3C", ">", "%3E", "|", "%7C", "{", "%7B", "}", "%7D")
