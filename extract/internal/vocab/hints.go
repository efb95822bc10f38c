package vocab

import "strings"

// A Hint is a set of things that an element's class or id suggests it is.
type Hint uint32

// The hints.
const (
	HintPrice Hint = 1 << iota
	HintCurrent
	HintOld
	HintCharge // an amount that is not the price: a saving, an instalment, shipping
	HintCents
	HintAside  // other things than the page's subject
	HintChrome // the site's frame
	HintMenu   // the site's frame, if it is mostly links
	HintHeader // the site's frame, or the head of the content
	HintPopup
	HintFilter
	HintTitle
	HintProduct
	HintResult
	HintStock
	HintBuy
	HintDisabled
	HintOption
	HintRating
	HintReview
	HintGallery
	HintPager
	HintNext
	HintMinor // small print beside a title
)

var hintWords = map[Hint]string{
	HintPrice:    `price prices pricing prc preis prix precio preco prezzo prijs pris cena ceny pret fiyat harga hinta cost amount money`,
	HintCurrent:  `sale final now special our current actual new offer deal selling sales promo promotional reduced main primary active lowest best pay`,
	HintOld:      `old was regular list strike strikethrough striked strikeout crossed through compare original orig before previous prev rrp msrp uvp retail former normal standard barre ancien antes anterior alt streich stara market basis`,
	HintCharge:   `shipping ship delivery postage freight frete envio versand saving savings save saved installment installments instalment parcel parcelas cuotas monthly finance financing credit klarna afterpay affirm ppu per tax vat fee fees points reward rewards coupon voucher warranty insurance protection conv converted subscription sns`,
	HintCents:    `cents cent fraction fractional decimal decimals sup minor penny`,
	HintAside:    `related recommend recommended recommendation recommendations recs reco similar upsell upsells crosssell xsell carousel slider swiper slick owl also recently viewed sponsored ad ads advert accessories accessory bundle bundles together suggestions suggested trending popular bestsellers comparison addon addons alternatives`,
	HintChrome:   `navbar megamenu breadcrumb breadcrumbs crumbs topbar minicart announcement newsletter social share copyright sitemap`,
	HintMenu:     `footer nav navigation menu submenu dropdown sidebar masthead`,
	HintHeader:   `header`,
	HintPopup:    `modal popup popover dialog drawer overlay cookie cookies consent tooltip flyout lightbox offcanvas`,
	HintFilter:   `filter filters facet facets refine refinement refinements sort sortby sorting sorter`,
	HintTitle:    `title name heading headline ttl titre titulo nombre fn`,
	HintProduct:  `product products prod pdp goods produkt produit producto produto sku`,
	HintResult:   `result results listing listings hit hits search serp grid`,
	HintStock:    `stock availability available instock outofstock soldout inventory`,
	HintBuy:      `addtocart addtobag addtobasket atc buy buynow purchase tocart addcart`,
	HintDisabled: `disabled unavailable soldout`,
	HintOption:   `swatch swatches variant variants variation variations option options size sizes`,
	HintRating:   `rating ratings stars star`,
	HintReview:   `reviews comment comments testimonial testimonials`,
	HintGallery:  `gallery zoom media images photos thumbnails thumbs`,
	HintPager:    `pagination pager paging paginate pages`,
	HintNext:     `next`,
	HintMinor:    `brand vendor author byline category cat tag tags badge label meta date time source user username channel url domain more type subtitle`,
}

var hintOf = func() map[string]Hint {
	byWord := map[string]Hint{}
	for hint, words := range hintWords {
		for word := range strings.FieldsSeq(words) {
			byWord[word] |= hint
		}
	}
	return byWord
}()

// styleWords open the utility classes, such as "font-normal", that say how and not what.
var styleWords = NewPhrases(`basis|font|text|leading|tracking|whitespace|break|bg|border|justify|items|color`)

// Hints reads one name from a class or an id, such as "product__oldPrice".
func Hints(name string) Hint {
	var hints Hint
	folded := FoldName(name)
	for word := range strings.FieldsSeq(folded) {
		if word == "with" || word == "without" || word == "has" || word == "no" {
			break // what follows is not what the element is
		}
		hints |= hintOf[word]
		// Words run together, as in "ourprice" and "producttitle".
		for _, stem := range [...]string{"price", "title", "menu", "footer", "result"} {
			if before, after, found := strings.Cut(word, stem); found && word != stem && before != "sub" {
				hints |= hintOf[stem] | hintOf[before] | hintOf[after]
			}
		}
	}
	for _, phrase := range [...]string{"add to cart", "add to bag", "add to basket", "add cart", "cart add", "basket add"} {
		if strings.Contains(folded, phrase) {
			hints |= HintBuy
		}
	}
	first, _, _ := strings.Cut(folded, " ")
	switch {
	case styleWords.Is(first):
		hints &^= HintOld | HintCurrent
	case strings.Contains(folded, "mini cart"):
		hints |= HintChrome
	case strings.Contains(folded, "cross sell"):
		hints |= HintAside
	case strings.Contains(folded, "unit price"), strings.Contains(folded, "price unit"):
		hints |= HintCharge
	}
	return hints
}
