package vocab

// What the title or main heading of a page says in place of content.
var (
	Challenge = NewPhrases(`just a moment|checking your browser|attention required|access denied|access to this page has been denied|are you a robot|are you a human|are you human|robot check|robot or human|verify you are human|verify you are a human|verifying you are human|human verification|bot verification|security check|pardon our interruption|request blocked|request rejected|you have been blocked|unusual traffic|ddos guard|captcha|403 forbidden|one more step|client challenge|making sure you re not a bot
		zugriff verweigert|einen moment bitte|accès refusé|acceso denegado|accesso negato|acesso negado|доступ запрещен|вы не робот|доступ ограничен|安全验证|人机验证|アクセスが拒否`)
	// ChallengeText is what the few lines of such a page ask for.
	ChallengeText = NewPhrases(`enable javascript and cookies to continue|verify you are human|verify you are a human|verify that you are human|confirm you are human|confirm you are a human|not a robot|characters you see|unusual traffic|incapsula incident|disable any ad blocker|checking your browser|complete the security check|you have been blocked`)
	Login         = NewPhrases(`log in|login|sign in|signin|anmelden|anmeldung|connexion|se connecter|iniciar sesión|accedi|entrar|inloggen|zaloguj|вход|войти|ログイン|登录|登入|로그인`)
	Missing       = NewPhrases(`page not found|product not found|item not found|article not found|404 not found|error 404|404 error|404 page|can t find that page|can t find the page|can t find this page|couldn t find that page|couldn t find the page|could not find the page|page cannot be found|page can t be found|page could not be found|page doesn t exist|page does not exist|page no longer exists|page is missing|looking for doesn t exist|looking for does not exist|looking for cannot be found|looking for could not be found|page isn t available
		seite nicht gefunden|page introuvable|page non trouvée|página no encontrada|pagina non trovata|página não encontrada|pagina niet gevonden|sidan hittades inte|nie znaleziono strony|stránka nenalezena|sayfa bulunamadı|страница не найдена|сторінку не знайдено|ページが見つかりません|页面不存在|页面未找到|找不到网页|找不到頁面|페이지를 찾을 수 없습니다`)
	// Advice marks a title that is about such pages.
	Advice = NewPhrases(`how|why|what|fix|fixing|guide|design|examples|explained`)
	// MissingAlone means the same only where it is the whole title.
	MissingAlone = NewPhrases(`404|410|not found|nicht gefunden|introuvable`)
)
