package vocab

// Wording about stock. Test OutOfStock first: "not in stock" holds "in stock".
var (
	OutOfStock = NewPhrases(`out of stock|outofstock|oos|sold out|soldout|not in stock|no stock|currently unavailable|temporarily unavailable|unavailable|not available|no longer available|discontinued|listing has ended|listing was ended|bidding has ended|sale has ended
		ausverkauft|nicht verfügbar|nicht lieferbar|nicht mehr verfügbar|nicht mehr lieferbar|nicht auf lager|nicht vorrätig|nicht erhältlich|nicht mehr erhältlich|vergriffen
		épuisé|rupture de stock|en rupture|indisponible|non disponible|plus disponible|pas disponible|agotado|agotada|agotados|sin stock|sin existencias|no disponible|no está disponible|fuera de stock
		esaurito|non disponibile|esgotado|indisponível|sem estoque|fora de estoque|sem stock|não disponível|uitverkocht|niet op voorraad|niet leverbaar|niet beschikbaar
		slutsåld|slut i lager|ej i lager|udsolgt|utsolgt|ikke på lager|loppuunmyyty|ei varastossa|niedostępny|brak w magazynie|wyprzedany|vyprodáno|není skladem|nedostupné|vypredané|nie je skladom|nie je na sklade|predaj skončil|prodej skončil
		stoc epuizat|indisponibil|elfogyott|nincs raktáron|nincs készleten|tükendi|stokta yok|εξαντλήθηκε|μη διαθέσιμο|нет в наличии|нет на складе|не в наличии|распродано|снят с продажи|немає в наявності|изчерпан|няма наличност
		在庫切れ|在庫なし|売り切れ|品切れ|完売|販売終了|缺货|缺貨|售罄|售完|无货|無貨|已下架|補貨中|품절|재고 없음|สินค้าหมด|hết hàng|stok habis|غير متوفر|نفدت الكمية|ناموجود`)
	InStock = NewPhrases(`in stock|instock|available|limited availability|limitedavailability|onlineonly|instoreonly|left in stock|ready to ship|low stock|usually ships|usually dispatched|ships within|ships today|dispatched within
		auf lager|lieferbar|verfügbar|vorrätig|erhältlich|versandfertig|habituellement expédié|en stock|disponible|disponibile|disponível|em estoque|em stock|op voorraad|leverbaar|i lager|på lager|varastossa|dostępny|w magazynie|skladem|skladom|na sklade|în stoc|raktáron|készleten|stokta|διαθέσιμο|в наличии|в наявності|в наличност
		在庫あり|有货|有貨|现货|現貨|재고 있음|มีสินค้า|còn hàng|tersedia|متوفر|موجود`)
	// Orderable goods can be bought now and come later.
	Orderable = NewPhrases(`preorder|pre order|presale|backorder|back order|madetoorder|made to order|vorbestellen|précommande|preventa|предзаказ|予約受付`)
)

// Answers to a yes-or-no question.
var (
	Yes = NewPhrases(`true|yes|y|1|ja|oui|sí|sim|tak|ano|да|はい|是|있음|included`)
	No  = NewPhrases(`false|no|n|0|nein|non|não|nee|nej|nie|ne|нет|いいえ|否|없음|not included`)
	// Nothing is what pages print in place of a value.
	Nothing = NewPhrases(`n a|null|undefined|nan|tbd|tba|unknown|not specified|not available|does not apply|k a`)
)
