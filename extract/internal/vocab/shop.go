package vocab

// Wording before an amount.
var (
	// Former introduces a price that no longer holds.
	Former = NewPhrases(`was|list price|list|regular price|regular|reg|original price|originally|orig|old price|previous price|previously|rrp|msrp|srp|retail price|retail|compare at|compare|normally|value|instead of|lowest price|typical price|market price
		uvp|statt|vorher|bisher|unverb preisempf|ursprünglich|ehemaliger preis|prix conseillé|ancien prix|au lieu de|prix d origine|prix initial|avant|antes|precio normal|precio anterior|precio recomendado|precio de lista|normal|pvpr|prezzo consigliato|prezzo di listino|prezzo precedente|invece di|preço anterior|preço original|adviesprijs|ord pris|førpris
		cena regularna|poprzednia cena|původní cena|běžná cena|pôvodná cena|preț vechi|prp|eredeti ár|старая цена|стара ціна|定価|通常価格|参考価格|原价|原價|市價|市场价|정가`)
	// Current introduces the price that holds.
	Current = NewPhrases(`now|only|sale|our price|sale price|your price|deal price|special price|current price|buy it now|current bid|starting bid|最低價|最低价|jetzt|nur|maintenant|ahora|oferta|internet|por|agora|ora|nu|teraz|特價|特价|優惠價|促销价|セール価格|할인가`)
	// Charge introduces an amount that is not a price at all.
	Charge = NewPhrases(`shipping|delivery|postage|p p|freight|save|saves|saving|savings|you save|discount|coupon|voucher|cashback|credit|deposit|fee|fees|tax|import charges|over|above|orders|spend|minimum|up to|under|subtotal|total|cart|basket|payments of|installments of|instalments of|as low as|approximately|approx|gift card|earn|worth|warranty|protection|insurance|get|extra|invoice|average|estimated
		versand|versandkosten|lieferung|sie sparen|sparen|ersparnis|rabatt|gutschein|bestellwert|ca|pfand|livraison|frais|économisez|économies|remise|réduction|dès|environ|éco participation|éco part|dont|envío|gastos|ahorra|ahorras|ahorro|descuento|cuotas|aproximadamente|spedizione|consegna|risparmi|risparmio|sconto|circa|frete|portes|entrega|economize|poupe|desconto|parcelas|verzending|verzendkosten|korting|bespaar|frakt|spar
		dostawa|wysyłka|oszczędzasz|rata|raty|doprava|ušetříte|ušetríte|sleva|zľava|splátky|livrare|economisești|reducere|rate|szállítás|kargo|taksit|доставка|экономия|скидка|рассрочка|кредит|бонус|бонусов|送料|割引|ポイント|运费|運費|免運|节省|省|滿|满|배송비|적립|شحن|توصيل`)
)

// Trailer follows an amount that is not the price: "$5 off", "€3/kg", "£9 a month".
var Trailer = NewPhrases(`off|shipping|delivery|postage|discount|coupon|credit|cashback|back|deposit|or more|and up|and over|gift card|value|mo|month|monthly|a month|per month|week|per week|per meal|per serving|per day|per unit|per ounce|per item|kg|per kg|100 g|100g|100 ml|100ml|l|1 l|1 kg|ml|g|oz|fl oz|ounce|lb|count|litre|liter|unit|sq ft|x
	versand|versandkosten|rabatt|gespart|monat|mtl|monatlich|pro monat|stück|de livraison|de réduction|de remise|d achat|d achats|mois|par mois|unité|de envío|de descuento|mes|al mes|di spedizione|di sconto|mese|al mese|unità|sem juros|de desconto|mês|maand|korting|mies|miesięcznie|měsíčně|mesačne|lună|мес|в месяц|引き|月`)

// Controls of a shop.
var (
	Buy = NewPhrases(`add to cart|add to bag|add to basket|add to trolley|add to shopping bag|add to shopping cart|add to my bag|add to order|buy|buy now|buy it now|order now|place bid|make an offer|bieten|enchérir|pujar|fai un offerta|book now|get tickets|purchase|pre order|preorder
		in den warenkorb|in den einkaufswagen|zum warenkorb hinzufügen|kaufen|jetzt bestellen|sofort kaufen|ajouter au panier|j achète|acheter|achat immédiat|commander|añadir a la cesta|añadir al carrito|agregar al carrito|agregar al carro|añadir al carro|agregar a la bolsa|añadir a la bolsa|comprar|aggiungi al carrello|acquista|compra|compralo subito|adicionar ao carrinho|adicionar ao cesto|adicionar à sacola|adicionar
		in winkelwagen|in winkelmand|bestellen|koop nu|lägg i varukorg|lägg i varukorgen|köp|læg i kurv|køb|legg i handlekurv|kjøp|lisää ostoskoriin|osta|do koszyka|kup teraz|kup|do košíku|do košíka|koupit|kúpiť|adaugă în coș|cumpără|kosárba|sepete ekle|satın al|προσθήκη στο καλάθι|αγορά|в корзину|купить|купити|до кошика|купи
		カートに入れる|カートに追加|かごに追加|購入|加入购物车|加入購物車|放入購物車|购买|購買|搶購|訂購|장바구니 담기|구매하기|바로구매|หยิบใส่ตะกร้า|ซื้อเลย|thêm vào giỏ|mua ngay|tambah ke keranjang|beli|أضف إلى السلة|إضافة إلى السلة|أضف إلى الحقيبة|أضف إلى حقيبة التسوق|أضف للحقيبة|اشتري|افزودن به سبد`)
	// Notify is offered in place of buying.
	Notify = NewPhrases(`notify me when available|notify me|email me when available|email when available|join the waitlist|join waitlist|back in stock|benachrichtigen|prévenez moi|m avertir|avísame|avvisami|avise me|powiadom o dostępności|сообщить о поступлении|уведомить|入荷お知らせ|到货通知|貨到通知|재입고 알림`)
	// Conditional wording speaks of stock without stating it.
	Conditional = NewPhrases(`if|when|once|may|might|some|size|sizes|color|colour|option|combination|pickup|pick up|collect|store|stores|image|video|delivery|shipping|financing|gift|language|formats|by manufacturer|since|history|date first|wenn|falls|größe|filiale|bild|si|taille|magasin|talla|tienda|se|taglia|immagine|loja|sklepie|если`)
	// Prompt opens the first line of a menu of options, which is none of them.
	Prompt = NewPhrases(`select|choose|please|pick|bitte|wählen|choisir|choisissez|sélectionner|selecciona|seleccione|elige|seleziona|scegli|selecione|escolha|kies|wybierz|vyberte|выберите|選択|请选择|請選擇|선택`)
	// Browse is what a page that lists products offers.
	Browse = NewPhrases(`sort by|sort|sorted by|filter|filters|filter by|all filters|filter sort|filter and sort|sort filter|refine|refine by|narrow by|low to high|high to low|load more|show more products|per page|clear all|clear filters
		sortieren|sortierung|sortieren nach|filtern|trier par|trier|filtrer|filtres|ordenar por|ordenar|filtrar|filtros|ordina per|filtra|sorteren|sorteer op|sortera|sortuj|řadit|сортировка|сортировать|фильтры|並び替え|絞り込み|排序|筛选|篩選|정렬`)
	// Counted follows the number of a category's products.
	Counted = NewPhrases(`products|items|results|styles|produkte|artikel|ergebnisse|produits|articles|résultats|productos|resultados|prodotti|risultati|produtos|producten|produktów|товаров|件`)
	// Details heads a part of one product's page.
	Details = NewPhrases(`description|product description|product details|details|specifications|specs|technical specifications|tech specs|features|key features|about this item|product information|additional information|what s included|in the box|size guide|size chart|quantity|qty|write a review|customer reviews|you may also like|related products|shipping returns|system requirements|ingredients
		beschreibung|produktbeschreibung|technische daten|menge|caractéristiques|quantité|descripción|especificaciones|cantidad|descrizione|quantità|descrição|описание|характеристики|商品説明|商品详情`)
	// Actions are links that every record has, and that name none.
	Actions = NewPhrases(`more|read more|learn more|see more|view more|more info|details|view details|view|view product|quick view|quick look|quick shop|quick add|shop now|compare|add to compare|add to wishlist|wishlist|share|save|download|reply|edit|preview|select options|choose options|new|sale|sold out|cached|similar`)
	// Next leads to a listing's following page.
	Next = NewPhrases(`next|next page|go to next page|older|older posts|more|load more|show more|weiter|nächste|nächste seite|suivant|suivante|page suivante|siguiente|página siguiente|successivo|successiva|avanti|próxima|próximo|seguinte|volgende|nästa|næste|neste|seuraava|następna|další|ďalšia|sonraki|далее|следующая|вперед|次へ|次のページ|下一页|下一頁|다음`)
)

// Words around ratings.
var (
	Stars   = NewPhrases(`star|stars|rated|sternen|sterne|étoiles|estrellas|stelle|estrelas|sterren|звезд|星`)
	Reviews = NewPhrases(`review|reviews|rating|ratings|customer reviews|customer ratings|votes|bewertungen|bewertung|sternebewertungen|avis|évaluations|opiniones|valoraciones|reseñas|recensioni|voti|avaliações|beoordelingen|opinii|opinie|hodnocení|отзыва|отзывов|件のレビュー|個の評価|条评价|則評價|리뷰`)
)

// Steps of a URL's path.
var (
	ProductSteps  = NewPhrases(`product|products|p|pd|pdp|dp|ip|item|itm|goods|produkt|produit|producto|produto|prodotto|sku|listing`)
	CategorySteps = NewPhrases(`category|categories|cat|c|collection|collections|catalog|genre|sale|bestsellers|browse|search|department|departments|product category|kategorie|categorie|categoria|tag|tags|brands`)
)
