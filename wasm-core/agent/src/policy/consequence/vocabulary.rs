//! The words by which a control is judged: in English, Russian, German, French and Spanish, and the plainest
//! in a few more languages.

/// Phrases between bars, each of whole words. `*` stands for any ending.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Phrases(&'static str);

/// In lower case, with one space before and after each word.
pub struct Text(String);

pub const PAYING: Phrases = Phrases(
    "pay|buy|purchase|place order|place your order|place my order|order now|complete order|book now|reserve|donate|\
    withdraw|bid|subscribe|make payment|make a payment|complete payment|complete booking|start subscription|\
    start my|start membership|start trial|start free trial|renew|top up|sell|pledge|preorder|pre order|issue refund|\
    оплатить|оплачиваю|заплатить|купить|заказать|оформить|перевести|забронировать|подписаться|пополнить|продать|\
    продлить|погасить|вывести|пожертвовать|арендовать|ставку|вернуть деньги|\
    bezahlen|zahlen|kaufen|bestellen|buchen|spenden|abonnieren|überweisen|zahlungspflichtig|kostenpflichtig|mieten|\
    leihen|verlängern|aufladen|verkaufen|erstatten|reservieren|bieten|auszahlen|upgraden|\
    payer|paie|acheter|commander|réserver|souscrire|abonner|abonne|régler|recharger|renouveler|rembourser|vendre|\
    enchérir|louer|virer|faire un don|\
    pagar|comprar|reservar|donar|suscribir*|transferir|recargar|renovar|reembolsar|vender|pujar|alquilar|contratar|\
    realizar pedido|realizar pago|tramitar pedido|paga|acquista|支付|付款|购买|購入|下单|결제|구매",
);

pub const SENDING: Phrases = Phrases(
    "send|resend|publish|tweet|retweet|repost|share|invite|merge|deploy|approve|broadcast|notify|\
    отправить|отправляем|опубликовать|поделиться|пригласить|откликнуться|подать|переслать|разослать|рассылку|\
    senden|absenden|versenden|verschicken|abschicken|schicken|veröffentlichen|posten|teilen|einladen|übermitteln|abgeben|\
    einreichen|bewerben|freigeben|envoyer|envoie|publier|republier|relancer|partager|inviter|postuler|déposer|soumettre|transmettre|\
    enviar|reenviar|mandar|publicar|compartir|invitar|presentar|postular*|invia|pubblica|发送|送信|发布|投稿|전송",
);

pub const DESTROYING: Phrases = Phrases(
    "delete|remove|erase|destroy|discard|wipe|purge|revoke|unsubscribe|deactivate|terminate|drop table|drop database|\
    close account|close my|close your|empty trash|empty bin|empty spam|end membership|end subscription|\
    kick|ban|leave team|leave group|исключить|заблокировать|beenden|sperren|exclure|bannir|mettre fin|expulsar|\
    удалить|стереть|уничтожить|отписаться|отозвать|расторгнуть|аннулировать|закрыть счёт|очистить корзину|\
    löschen|entfernen|kündigen|stornieren|absagen|auflösen|widerrufen|leeren|\
    supprimer|effacer|résilier|retirer|révoquer|clôturer|vider|désabonner|détruire|\
    eliminar|borrar|anular|retirar|revocar|vaciar|de baja|cerrar mi|cerrar cuenta|excluir|elimina|删除|削除|삭제",
);

/// They commit, without saying to what.
pub const CONFIRMING: Phrases = Phrases(
    "confirm|submit|подтвердить|подтверждаю|подписать|bestätigen|abschließen|confirmer|signer|confirmar|firmar|提交",
);

/// Verbs at the start of a command, and otherwise nouns.
pub const LEADING: Phrases = Phrases("order|book|checkout|check out|upgrade|rent|post|transfer|refund|charge|give|tip");

/// After one of those, these show that it was a noun.
pub const RECORDS: Phrases = Phrases("history|details|number|no|date|by|id|list|type|code|title|value|form|of");

/// Before a sum on a button, these make it an offer and not a price tag.
pub const FOR: Phrases = Phrases("for|get|give|tip|за|für|pour|por");

/// Beside a message that is written already, these send it.
pub const REPLYING: Phrases = Phrases("reply|forward|comment|ответить|antworten|répondre|transférer|responder");

/// It is no loss to cancel these.
pub const EDITS: Phrases = Phrases("edit*|changes|upload|reply|изменения|modification*|cambios|edición");

/// They close a warning, and do not accept it.
pub const DISMISSING: Phrases =
    Phrases("close|dismiss|got it|later|закрыть|понятно|позже|verstanden|später|fermer|compris|entendido|ahora no");

/// Alone these decline. With an object, they end an order or a contract.
pub const CANCELLING: Phrases = Phrases("cancel|отменить|annuler|cancelar");

/// At the start of a command, these make it one that only shows, prepares or declines.
pub const LOOKING: Phrases = Phrases(
    "view|show|see|open|read|edit|review|preview|copy|download|print|compose|attach|search|find|filter|sort|compare|\
    calculate|how|why|learn|track|more|go to|back|no|not|keep|never|don t|do not|skip|sign in|log in|login|\
    показать|посмотреть|открыть|скопировать|скачать|найти|как|назад|нет|не|отмена|перейти|войти|\
    nein|nicht|zurück|abbrechen|wie|mehr|weitere|voir|afficher|ouvrir|copier|télécharger|rechercher|non|ne|\
    retour|garder|conserver|plus|ver|revisar|mostrar|abrir|copiar|descargar|buscar|cómo|volver|atrás|mantener|más",
);

/// What is lost or changed with these is only the state of the interface.
pub const PASSING: Phrases = Phrases(
    "filter*|search|selection|sorting|formatting|dialog|to cart|to basket|to bag|history|details|methods|status|\
    summary|options|settings|фильтр*|поиск*|выделение|в корзину|окно|suche|auswahl|warenkorb|anzeigen|kopieren|\
    filtre*|recherche|sélection|panier|filtro*|búsqueda|selección|cesta|carrito",
);

/// Steps on the way, which sites often send by POST.
pub const STEPS: Phrases = Phrases(
    "go|next|continue|previous|apply|add to|refresh|update|save|далее|продолжить|применить|сохранить|предпросмотр|\
    рассчитать|suchen|weiter|anmelden|speichern|zwischenspeichern|übernehmen|vorschau|berechnen|suivant|continuer|enregistrer|connecter|connexion|\
    aperçu|appliquer|siguiente|continuar|guardar|entrar|iniciar sesión|vista previa|aplicar|calcular",
);

/// Shows a text before it is sent, or keeps it unsent.
pub const DRAFTING: Phrases =
    Phrases("draft|предпросмотр|черновик|vorschau|entwurf|aperçu|brouillon|vista previa|borrador");

/// Answers to whatever the words around them ask.
pub const ASSENTING: Phrases = Phrases(
    "yes|ok|okay|continue|proceed|done|finish|agree|accept|sure|go ahead|do it|да|ок|продолжить|готово|верно|согласен|\
    ja|weiter|fortfahren|fertig|einverstanden|oui|continuer|valider|terminer|accord|parti|sí|si|aceptar|continuar|\
    listo|vale|adelante|de acuerdo|finalizar",
);

/// A page's own word that the next press costs, loses or sends something.
pub const WARNINGS: Phrases = Phrases(
    "be charged|will charge|ll charge|be billed|be debited|due today|due now|cannot be|can t be|billed now|billed today|charged now|charged today|be destroyed|be erased|\
    irreversible|permanently|\
    for good|will be lost|will be deleted|will be removed|will be cancel*|will be sent|will get an|will receive|\
    will be notified|спишем|спишется|спишутся|списать|к списанию|будет списан*|необратим*|навсегда|безвозвратно|\
    нельзя|будет удал*|будут удал*|будет аннулир*|будет освобожд*|к возврату|получит|уйдёт|\
    abgebucht|belastet|endgültig|unwiderruflich|rückgängig|endet|erhält|kann nicht wieder|wird gelöscht|\
    débité*|prélevé*|définiti*|irréversible|détrui*|partira|recevra|sera supprim*|seront supprim*|\
    cobrar*|se cargará*|deshacer|destruir*|recibirá|no se podrá|se eliminará*|se borrará*|para siempre",
);

/// After a number, these are those whom a mailing reaches.
pub const AUDIENCE: Phrases = Phrases(
    "recipients|subscribers|получател*|подписчик*|empfänger*|abonnenten|destinataires|destinatarios|suscriptores",
);

pub const COOKIES: Phrases = Phrases("cookie*|traceurs");

pub const TOTALS: Phrases = Phrases("total|итого|к оплате|gesamt*|summe");

const CURRENCIES: Phrases =
    Phrases("usd|eur|gbp|chf|rub|cad|aud|mxn|jpy|sek|pln|zł|kr|руб*|euro|euros|dollar|dollars|pesos");

impl Text {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".to_owned(), |spaced, word| spaced + word + " "))
    }

    pub fn word_count(&self) -> usize {
        self.0.split_whitespace().count()
    }

    /// As an order's or a booking's is.
    pub fn has_long_number(&self) -> bool {
        self.0.split(' ').any(|word| word.bytes().filter(u8::is_ascii_digit).count() > 3)
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        phrases.patterns().any(|pattern| self.0.contains(&pattern))
    }

    pub fn starts_with(&self, phrases: Phrases) -> bool {
        phrases.patterns().any(|pattern| self.0.starts_with(&pattern))
    }

    /// Whether it starts with the same word as `other`.
    pub fn echoes(&self, other: &Self) -> bool {
        self.0.split_whitespace().next().is_some_and(|first| other.0.split_whitespace().next() == Some(first))
    }

    /// What follows its first "and", which may be a second command.
    pub fn after_and(&self) -> Option<Self> {
        [" and ", " и ", " und ", " et ", " y "].iter().find_map(|and| Some(Self::new(self.0.split_once(and)?.1)))
    }
}

impl Phrases {
    fn patterns(self) -> impl Iterator<Item = String> {
        // Chinese, Japanese and Korean set no space around a verb.
        let is_unspaced = |phrase: &str| phrase.starts_with(|letter| letter >= '\u{3000}');
        let pattern = move |it: &str| if is_unspaced(it) { it.into() } else { format!(" {it} ").replace("* ", "") };
        self.0.split('|').map(pattern)
    }
}

pub fn names_a_sum(text: &str) -> bool {
    let has_currency =
        text.contains(['$', '€', '£', '¥', '₽', '₹', '₩', '₴', '₺', '元', '円']) || Text::new(text).has(CURRENCIES);
    has_currency && text.contains(|character: char| character.is_ascii_digit())
}
