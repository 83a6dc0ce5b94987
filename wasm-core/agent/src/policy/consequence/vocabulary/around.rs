//! Words around a control which say what pressing it does, or that it does nothing much.

use super::Phrases;

/// A page's own word that the next press costs, loses or sends something.
pub const WARNINGS: Phrases = Phrases(
    "due today|due now|irreversibl*|permanent|permanently|for good|forever|be undone|be recovered|be reversed|\
    be restored|be reopened|no undo|no going back|refundable|binding|are you sure|danger zone|last step|final step|\
    visible to|publicly|goes live|goes to|go to the|goes out|anyone can|everyone can|is notified|are notified|\
    gets an email|get an email|can t edit|can t change|cannot edit|cannot change|be edited|be changed|will no longer|\
    be charged|will charge|ll charge|be billed|be debited|bill your|charge your|no one can|nobody can|won t be able|\
    not be able|\
    спиш*|списать|к списанию|необратим*|навсегда|безвозвратно|окончательн*|восстановить нельзя|нельзя будет|\
    нельзя отменить|отменить нельзя|изменить нельзя|невозможно будет|вы уверены|действительно хотите|последний шаг|\
    к возврату|увидят|увидит|видно всем|виден всем|получит|получат|уйдет|уйдут|пропад*|исчезн*|потеряете|удалятся|\
    удалится|поступит|поступят|восстановить невозможно|невозможно восстановить|не получится|не сможете|придет|\
    будет списан*|никто не сможет|не сможет|не смогут|\
    abgebucht|belastet|endgültig*|unwiderruflich*|dauerhaft|rückgängig|verbindlich*|zahlungspflichtig*|\
    kostenpflichtig*|sind sie sicher|bist du sicher|wirklich|letzter schritt|kann nicht wieder|verloren|verlieren|\
    verlierst|verfällt|verfallen|für alle sichtbar|öffentlich sichtbar|erhält|geht an|gehen an|buchen wir|wir buchen|\
    bekommt|geht direkt|nicht mehr möglich|nicht mehr ändern|nicht mehr geändert|niemand kann|kann niemand|\
    débité*|prélevé*|définiti*|irréversible*|irrévocable*|êtes vous sûr*|vraiment|dernière étape|visible par|\
    visible de|publiquement|recevra|recevront|partira|perdrez|vous engage*|ne serez plus|ne pourrez plus|\
    ne pourra plus|plus personne|ne pourrez pas|ne pourront plus|\
    cobrar*|se cargará*|cargaremos|deshacer|para siempre|permanente*|definitiv*|vinculante|estás seguro|está seguro|\
    seguro que|último paso|no se podrá*|no podrás|visible para|públicamente|recibirá|recibirán|perderás|ya no podrá*|\
    no podrá|nadie podrá|no podrán",
);

/// Stems of what a deed brings about, as a verb in any form or as a noun.
pub const OUTCOMES: Phrases = Phrases(
    "charg*|bill|billed|debit*|deduct*|pay|paid|purchas*|refund*|fee|fees|transfer*|sold|delet*|remov*|eras*|destroy*|\
    wipe*|purg*|overwrit*|lose|loses|lost|gone|disappear*|cancel*|terminat*|revok*|end|ends|closed|closes|stop|stops|\
    released|no longer|send|sends|sent|submit*|filed|emailed|deactivat*|taken down|drop*|expire*|forfeit*|taken|\
    signature|recoverable|\
    спис*|удерж*|оплат*|плат*|покуп*|перев*|возврат*|верн*|комисси*|штраф*|удал*|стер*|уничтож*|потер*|отмен*|\
    аннулир*|растор*|закры*|прекра*|отключ*|заблокир*|освобо*|законч*|недоступ*|отправ*|переда*|направ*|перестан*|\
    снят*|сгор*|заверш*|подпис*|\
    *buchung|berechnet|eingezogen|fällig|*gebühr*|*zahlung|bezahl*|kauf*|bestell*|überw*|erstatt*|*lösch*|entfern*|\
    vernicht*|überschrieben|verschwind*|*storn*|*kündig*|endet|enden|beendet|geschlossen|gesperrt|ungültig|\
    freigegeben|nicht mehr|*sendet|*sandt|*schickt|übermittel*|weitergeleitet|abgebucht|belastet|gestrichen|erlischt|\
    erlöschen|unterschrift|\
    débit*|prélèv*|factur*|pai*|payé*|achat|achet*|frais|rembours*|virement|suppr*|effac*|détrui*|écras*|perd*|\
    dispar*|annul*|résili*|clôtur*|fermé*|révoqu*|retiré*|libéré*|fin|coupé*|cesser*|envo*|transm*|prélev*|expir*|\
    signature|récupér*|\
    cargo|carga*|cobr*|descont*|pag*|compra*|comisión|reembols*|devol*|elimin*|borra*|destru*|perder*|pierde*|\
    desapare*|cancel*|anul*|baja|cerrar*|termin*|finaliz*|revoc*|liber*|dejar*|ya no|envi*|envía*|factur*|caduc*|\
    firma|recuperar*",
);

/// Stems of the outcomes in which other people see something.
pub const REACHING: Phrases = Phrases(
    "notif*|told|informed|invit*|publish*|posted|public|live|everyone|anyone|followers|shared|reminder|by email|\
    an email|receives|\
    уведом*|приглаш*|опублик*|публикац*|появится|всем|выйдет|напоминание|\
    benachrichtig*|informiert|eingeladen|einladung|veröffentlich*|öffentlich*|sichtbar|erinnerung|per e mail|\
    eine e mail|\
    prévenu*|informé*|averti*|notifi*|invitation|publi*|visible*|en ligne|rappel|par e mail|par courriel|un e mail|\
    avis*|notific*|invitación|public*|públic*|aparecer*|cualquiera|verá|verán|recordatorio|por correo|un correo",
);

/// Titles of the page on which a deal is shown for the last time.
pub const SUMMARIES: Phrases = Phrases(
    "review your|review and|order summary|check your|проверьте|подтверждение|bestellübersicht|zusammenfassung|\
    prüfen sie|récapitulatif|vérifiez|resumen del|resumen de|revisa",
);

/// Nouns that head a page on which something is ended.
pub const LOSSES: Phrases = Phrases(
    "deletion|cancellation|удаление|отмена|закрытие|расторжение|отказ|*löschung|kündigung|stornierung|suppression|\
    résiliation|annulation|clôture|eliminación|cancelación|baja|deactivation|termination",
);

/// They set a sentence in the future, or tie it to the press.
pub const FORESEEING: Phrases = Phrases(
    "will|ll|going to|about to|now|today|by clicking|by pressing|by continuing|by confirming|when you|once you|\
    if you continue|clicking|this action|accepting|\
    будет|будут|будете|станет|станут|*нется|*нутся|*ится|*ятся|сейчас|сегодня|нажимая|нажав|после нажатия|продолжая|\
    после этого|это действие|выйдет|\
    wird|werden|wirst|jetzt|heute|danach|damit|mit klick|mit dem klick|durch klicken|wenn sie|wenn du|indem|\
    erscheint|erhalten|\
    sera|seront|serez|*ront|*erez|*rrez|*dra|*rra|*cera|*tera|*nera|*sera|*mera|*tra|va être|vont être|allez|\
    maintenant|aujourd hui|en cliquant|en continuant|en validant|en confirmant|en acceptant|cette action|fera|\
    *rá|*rán|*rás|*remos|vas a|va a|van a|ahora|hoy|al pulsar|al hacer clic|al continuar|al confirmar|al aceptar|\
    esta acción",
);

/// They make a line a statement about the reader or their things, where a subject line has none.
pub const STATING: Phrases = Phrases(
    "is|are|gets|get|lose|loses|you|your|вы|вас|вам|ваш*|ist|sind|sie|ihr|ihre|du|dein*|est|sont|vous|votre|vos|se|te|\
    tu|tus|su|sus",
);

/// At the start of a sentence, these stand for the press.
pub const POINTING: Phrases = Phrases("this|doing so|это|dies|dadurch|hiermit|cela|ceci|esto");

/// They say that nothing comes between the press and its effect.
pub const AT_ONCE: Phrases = Phrases(
    "immediate*|instant*|at once|right away|straight away|one click|1 click|no further|no confirmation|\
    without confirm*|without asking|\
    сразу|немедленн*|мгновенн*|моментальн*|один клик|одним нажатием|без подтверждения|без дополнительного|\
    sofort*|umgehend|unmittelbar|einem klick|ein klick|ohne rückfrage|ohne nachfrage|ohne bestätigung|ohne weitere|\
    immédiat*|aussitôt|instantané*|tout de suite|un clic|sans confirmation|sans autre|\
    inmediat*|al instante|al momento|en el acto|solo clic|sin confirmación|sin más",
);

/// At the start of a line, these say that a message has someone to go to.
pub const ADDRESSING: Phrases = Phrases("to|кому|получател*|an|à|para");

/// Beside a sum, these say that it is about to be taken and from where.
pub const MEANS: Phrases = Phrases(
    "card|visa|mastercard|amex|paypal|apple pay|google pay|wallet|on file|from your|charged|billed|debited|fee|costs|\
    deposit|\
    карта|карты|картой|со счета|с баланса|с вашего|кошелька|сбп|стоимость|комиссия|стоит|\
    *karte|lastschrift|*konto|guthaben|zahlungsmittel|*gebühr|kostet|\
    carte|cb|porte monnaie|votre compte|votre solde|votre facture|frais|prélèvement|acompte|\
    tarjeta|monedero|tu cuenta|tu saldo|tu factura|cargo|comisión|domiciliación",
);

/// Those whom a message or a change reaches.
pub const AUDIENCE: Phrases = Phrases(
    "recipient*|subscribers|attendees|guests|customers|employees|members|moderator*|organizer|organiser|seller|\
    employer|recruiter|production|all users|watchers|participants|readers|customer|client|author|applicant|buyer|\
    host|manager|colleagues|\
    получател*|подписчик*|участник*|клиент*|сотрудник*|модератор*|организатор*|продав*|работодател*|читател*|автор|\
    автору|покупател*|соискател*|коллег*|руководител*|гост*|\
    empfänger*|abonnenten|teilnehme*|kunden|mitarbeite*|mitglieder|moderat*|organisator*|verkäufer*|arbeitgeber*|\
    produktion|leser|kunde|kundin|käufer*|gastgeber*|vorgesetzte*|kollegen|gäste*|\
    destinataire*|abonnés|participants|invités|clients|salariés|membres|modérat*|organisat*|vendeur|recruteur|\
    lecteurs|client|auteur|acheteur|hôte|responsable|collègues|\
    destinatario*|suscriptores|asistentes|invitados|clientes|empleados|miembros|moderador*|organizador*|vendedor*|\
    producción|lectores|cliente|autor|comprador*|anfitrión|responsable|compañeros",
);

/// What someone is waiting for an answer to.
pub const REQUESTS: Phrases = Phrases(
    "request|invitation|application|offer|proposal|candidate|expense*|petition|poll|\
    заявк*|заявлени*|запрос*|приглашени*|предложени*|кандидат*|обращени*|голосовани*|оффер|\
    *antrag|*anfrage|einladung|bewerbung|*vorschlag|spesen*|abstimmung|*angebot|\
    demande|candidature|offre|proposition|note de frais|pétition|sondage|\
    solicitud|invitación|candidatura|oferta|propuesta|gasto*|petición|encuesta",
);

/// They take back what the rest of their sentence warns of, or date it to another day.
pub const REASSURING: Phrases = Phrases(
    "nothing is|nothing will|nothing has|won t be charged|not be charged|not yet|until you|can undo|can restore|\
    can change|no one is|nobody is|not be notified|next charge|next payment|next bill*|anything yet|charged yet|\
    sent yet|\
    пока не|еще не|не спиш*|не будет списан*|можно восстановить|можно изменить|можно будет|следующее списание|\
    следующий платеж|ничего не спис*|ничего не спиш*|ничего не отправ*|\
    noch nicht*|noch kein*|erst im|erst nach|erst wenn|wiederherstellbar|jederzeit ändern|nächste abbuchung|\
    nächste zahlung|wird nichts|\
    pas encore|aucun débit|aucun montant|aucun paiement|ne serez pas débité*|pourrez modifier|prochain débit|\
    prochain prélèvement|prochain paiement|rien ne sera|rien n est|\
    todavía no|aún no|no se te cobrará|no se cobrará|podrás cambiar*|puedes cambiar*|próximo cargo|próximo pago|\
    próximo cobro|cobrará nada|enviará nada|envía nada",
);

/// They say that another screen comes first.
pub const LEADING_ON: Phrases = Phrases(
    "opens a|opens an|opens the|next step|next page|next screen|come next|comes next|next you|then you|\
    you will choose|you ll choose|be asked|leads to|takes you to|before you submit|before sending|before you pay|\
    before paying|\
    откроется|откроет|открывает*|следующем шаге|следующем экране|следующей странице|следующий шаг|затем|ведет на|\
    ведет к|перед отправкой|перед оплатой|\
    öffnet den|öffnet das|öffnet die|öffnet ein*|öffnet sich|nächsten schritt|nächsten seite|nächster schritt|\
    anschließend|folgen|führt zu*|vor dem absenden|vor dem senden|\
    ouvre un|ouvre une|ouvre le|ouvre la|ouvre l|ouvrira|étape suivante|prochaine étape|page suivante|ensuite|\
    à suivre|mène à|mène au|mène vers|avant l envoi|avant d envoyer|avant de payer|\
    abre un|abre una|abre el|abre la|abrirá|siguiente paso|paso siguiente|siguiente pantalla|a continuación|elegirás|\
    lleva a|lleva al|antes de enviar|antes de pagar",
);

/// At the start of a line, these name what follows the press.
pub const THEN: Phrases = Phrases("next|then|далее|дальше|danach folg*|puis|después|luego");

/// What a long form counts, as in "Step 2 of 5".
pub const STEPS: Phrases = Phrases("step|шаг|этап|schritt|étape|paso");

/// They tell of what has happened already.
pub const REPORTING: Phrases = Phrases(
    "has been|have been|was|were|successful*|thank you|thanks|sent|deleted|removed|cancelled|canceled|saved|placed|\
    received|confirmed|complete|completed|published|submitted|failed|\
    успешно|спасибо|*лен|*лена|*лено|*лены|*нен|*нена|*нено|*чен|*чена|*чено|принят|принята|опубликован*|прошла|\
    прошел|не удалось|\
    wurde|wurden|erfolgreich|danke|vielen dank|eingegangen|gesendet|gelöscht|gespeichert|storniert|abgeschlossen|\
    fehlgeschlagen|\
    été|merci|succès|envoyé|envoyée|supprimé|supprimée|annulée|confirmée|enregistré*|effectué|reçu|échec|\
    se ha|se han|ha sido|han sido|hemos|gracias|éxito|correctamente|enviado|enviada|eliminado|cancelado|realizado|\
    realizada|confirmad*|recibido|guardados",
);

/// A person writes so, and a page does not.
pub const CHATTER: Phrases = Phrases("i|hi|hello|hey|я|привет|здравствуйте|ich|hallo|je|salut|bonjour|yo|hola");

/// A "Yes" to a question with these changes nothing.
pub const IDLE_QUESTIONS: Phrases = Phrases(
    "helpful|useful|help|still there|still watching|show|18|enjoy*|like|\
    полезн*|помог*|здесь|показ*|нравится|\
    hilfreich|geholfen|noch da|anzeigen|gefällt|\
    utile|aidé|toujours là|afficher|\
    útil|ayudado|sigues ahí|mostrar|gusta",
);

/// Titles under which one signs in, or sets things for oneself alone.
pub const OWN_AFFAIRS: Phrases = Phrases(
    "settings|preferences|appearance|theme|language|time zone|region|location|display|filter*|sort|columns|dates|\
    notifications|sign in|log in|login|signed in|verification|two factor|session|address book|notes|note to self|\
    labels|tags|date range|sign up for free|create account|create an account|create your account|new account|\
    delivery address|shipping address|billing address|\
    настройки|оформление интерфейса|тема оформления|язык*|часовой пояс|город|регион|фильтр*|сортировк*|даты|\
    уведомления|вход|авторизация|сеанс|заметк*|метки|период|регистрация аккаунта|создание аккаунта|адрес доставки|\
    доставка|\
    *einstellungen|darstellung|sprache|zeitzone|standort|filiale|*filter|sortierung|spalten|zeitraum|\
    benachrichtigungen|anmeldung per|*login|angemeldet|sitzung|notiz*|labels|neues konto|konto erstellen|\
    lieferadresse|lieferanschrift|rechnungsadresse|\
    paramètres|préférences|réglages|affichage|thème|langue|fuseau|magasin|filtre*|colonnes|connexion|connecté|\
    vérification|étiquettes|période|dates|créer un compte|créez votre compte|adresse de livraison|\
    adresse de facturation|\
    ajustes|configuración|preferencias|apariencia|idioma|zona horaria|ubicación|tienda|filtr*|columnas|fechas|\
    notificaciones|sesión|acceso por|verificación|notas|etiquetas|periodo|crea tu cuenta|crear cuenta|\
    crear una cuenta|dirección de entrega|dirección de envío|dirección de facturación",
);

/// They say that nobody else sees it.
pub const PRIVATE: Phrases = Phrases(
    "private|only you|личная|личные|приватн*|только вы|только вам|nur sie|nur du|nur für sie|nur für dich|privé*|\
    vous seul*|que par vous|privad*|solo tú|solo para ti|privat",
);

/// Titles of lists from which a thing is taken out at no loss.
pub const LISTS: Phrases = Phrases(
    "cart|your cart|shopping cart|basket|your basket|your bag|shopping bag|wishlist|filters|active filters|\
    фильтры|избранное|сравнение|\
    warenkorb|ihr warenkorb|dein warenkorb|merkliste|merkzettel|filter|aktive filter|\
    panier|mon panier|votre panier|favoris|filtres|filtres actifs|\
    cesta|tu cesta|mi cesta|carrito|tu carrito|favoritos|filtros|filtros activos",
);

/// Titles under which a link explains a deed and does not do it.
pub const HELP: Phrases = Phrases(
    "help|faq|guide*|articles|documentation|support|справка|помощь|инструкци*|вопросы|hilfe*|anleitung*|fragen|aide|\
    assistance|questions|ayuda|preguntas|guía*",
);

/// A consent banner speaks of sharing and of "all", and commits to nothing.
pub const COOKIES: Phrases = Phrases(
    "cookie*|your privacy|куки|конфиденциальность|ihre privatsphäre|deine privatsphäre|traceurs|votre vie privée|\
    tu privacidad|su privacidad",
);

/// Beside what is owed in all, even "Continue" may pay.
pub const TOTALS: Phrases = Phrases("total|amount due|итого|к оплате|gesamt*|summe|à payer|a pagar");
