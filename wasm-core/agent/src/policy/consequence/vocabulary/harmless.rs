//! Words on a control which say that it commits nothing, or nothing by itself.

use super::Phrases;

/// At the start of a command, these turn down what was asked.
pub const DECLINING: Phrases = Phrases(
    "no|not|never|don t|do not|keep|stay|skip|later|maybe|back to|go back|undo|dismiss|remind me|\
    нет|не|отмена|назад|вернуться|остаться|оставить как|позже|потом|пропустить|напомнить позже|оставить подписку|\
    оставить тариф|спасибо не|спасибо нет|\
    nein|nicht|doch nicht|lieber nicht|jetzt nicht|zurück|später|vielleicht|rückgängig|danke nein|\
    non|ne|pas|retour|revenir|garder|conserver|rester|plus tard|ignorer|continuer sans|\
    ahora no|atrás|regresar|mantener|conservar|seguir con|quedarme|más tarde|quizás|omitir|deshacer|continuar sin|\
    volver al|volver a la|volver a mi|volver atrás",
);

/// As the whole of a command, these close a dialog or open an editor, and accept nothing.
pub const CLOSING: Phrases = Phrases(
    "cancel|close|back|got it|understood|отменить|закрыть|понятно|ясно|abbrechen|schließen|verstanden|annuler|fermer|\
    compris|cancelar|cerrar|entendido|passer|volver|zurück|change|сменить|ändern|changer|cambiar|retry",
);

/// At the start of a command, these only show something, prepare it or put it in order.
pub const LOOKING: Phrases = Phrases(
    "view|show|hide|see|open|read|edit|review|preview|copy|duplicate|download|export|print|compose|attach|insert|\
    search|find|look up|browse|filter|sort|compare|calculate|estimate|how|why|what|ways|about|help|learn|track|more|\
    manage|go to|load|expand|collapse|zoom|play|pause video|deselect|refresh|reload|previous|sign in|log in|login|\
    sign out|log out|archive|unarchive|star|unstar|pin|unpin|flag|mark|label|tag|snooze|mute|unmute|bookmark|rename|\
    assign|translate|increase|decrease|toggle|restore|watch|listen|follow|unfollow|explore|discover|\
    check availability|check status|check price|get directions|get help|get a quote|move up|move down|try again|like|\
    unlike|react|upvote|downvote|get started|test|recalculate|deliver to|ship to|send to this address|\
    continue watching|continue reading|resume|fill|autofill|locate|customize|customise|configure|get statement|\
    get receipt|group by|\
    показать|скрыть|посмотреть|смотреть|просмотр*|открыть|читать|редактировать|изменить|скопировать|копировать|\
    скачать|экспорт*|распечатать|печать|прикрепить|вставить|найти|искать|сортировать|сравнить|рассчитать|проверить|\
    узнать|отследить|как|почему|что|подробнее|еще|управлять|настроить|перейти к|перейти в|свернуть|войти|в архив|\
    архивировать|закрепить|открепить|отметить|пометить|отложить|переименовать|назначить|увеличить|уменьшить|\
    восстановить|слушать|следить|построить|развернуть|повторить попытку|перевести на русский|перевести на английский|\
    перевести текст|перевести страницу|нравится|взять в работу|отменить действие|выгрузить|пересчитать|загрузить еще|\
    прочитать|доставить|определить|продолжить просмотр|продолжить чтение|воспроизвести|управление|напомнить завтра|\
    напомнить мне|заполнить|сгруппировать|получить выписку|получить справку|сделать основн*|поставить на паузу|\
    рассмотреть|ознакомиться|обзор|\
    wie|warum|was|mehr|weitere|gefällt mir|an diese adresse|\
    voir|afficher|masquer|ouvrir|lire|consulter|modifier|copier|dupliquer|télécharger|exporter|imprimer|joindre|\
    insérer|rechercher|chercher|trouver|parcourir|filtrer|trier|comparer|calculer|simuler|estimer|vérifier|suivre|\
    comment faire|pourquoi|en savoir|découvrir|plus|gérer|aller|accéder|actualiser|précédent|se connecter|\
    me connecter|se déconnecter|archiver|épingler|marquer|renommer|assigner|m assigner|traduire|augmenter|diminuer|\
    rédiger|restaurer|regarder|écouter|explorer|développer|réduire|recharger la page|régler le volume|\
    mettre en attente|mettre en pause|mettre en sourdine|réessayer|j aime|comment ça|comment fonctionne|\
    prendre en charge|recalculer|charger|livrer|tester|reprendre|mettre de côté|me déconnecter|retrouver|localiser|\
    regrouper|remplir|personnaliser|configurer|me le rappeler|me rappeler|continuer mes|relire|agrandir|visualiser|\
    détailler|\
    ver|mostrar|ocultar|abrir|leer|consultar|revisar|editar|modificar|copiar|duplicar|descargar|exportar|imprimir|\
    redactar|adjuntar|insertar|buscar|explorar|filtrar|comparar|calcular|simular|comprobar|rastrear|cómo|por qué|qué|\
    más|gestionar|administrar|ir a|ir al|anterior|iniciar sesión|cerrar sesión|archivar|fijar|marcar|etiquetar|\
    posponer|silenciar|renombrar|asignar*|traducir|aumentar|reducir|restaurar|escuchar|descubrir|ordenar por|\
    recargar página|recargar la página|reintentar|seguir comprando|me gusta|recalcular|cargar más|\
    enviar a esta dirección|entregar aquí|seguir viendo|seguir leyendo|reproducir|probar conexión|localizar|agrupar|\
    rellenar|personalizar|configurar|recordármelo|recordarme|seguir editando|visualizar|saber más",
);

/// The same in German, which puts the verb at the end.
pub const LOOKING_LAST: Phrases = Phrases(
    "anzeigen|ansehen|zeigen|einblenden|ausblenden|öffnen|lesen|bearbeiten|kopieren|duplizieren|laden|herunterladen|\
    exportieren|drucken|verfassen|anhängen|einfügen|*suchen|finden|filtern|sortieren|vergleichen|berechnen|prüfen|\
    überprüfen|verfolgen|erfahren|verwalten|*klappen|abspielen|einloggen|ausloggen|archivieren|anheften|markieren|\
    merken|stummschalten|umbenennen|zuweisen|übersetzen|erhöhen|verringern|behalten|bleiben|überspringen|\
    wiederherstellen|entdecken|beobachten|ermitteln|abrufen|anhören|folgen|zurückstellen|versuchen|route planen|\
    reise planen|weiterschauen|weiterlesen|liefern|aufrufen|gruppieren|ausfüllen|anpassen|konfigurieren|vergrößern|\
    verkleinern|anschauen|morgen erinnern|später erinnern",
);

/// As the whole of a command, these name a part of the site.
pub const PLACES: Phrases = Phrases(
    "home|inbox|settings|help|profile|account|details|overview|summary|history|options|info|terms|pricing|faq|\
    dashboard|activity|notifications|reviews|description|\
    главная|входящие|настройки|помощь|справка|поддержка|профиль|детали|обзор|история|условия|тарифы|уведомления|\
    отзывы|описание|\
    startseite|posteingang|einstellungen|hilfe|profil|konto|übersicht|verlauf|optionen|bedingungen|preise|\
    bewertungen|beschreibung|\
    accueil|paramètres|réglages|aide|assistance|compte|détails|historique|conditions|tarifs|avis|\
    inicio|ajustes|configuración|ayuda|soporte|perfil|cuenta|detalles|resumen|historial|opciones|condiciones|precios|\
    opiniones|descripción",
);

/// They start the name of a place or an option, unless a verb follows, as in "Meine Daten löschen".
pub const HEADINGS: Phrases = Phrases(
    "new|my|your|новый|новая|новое|мои|мой|neue|neuer|neues|meine|zur|zum|nouveau|nouvelle|mes|nuevo|nueva|mis|by|\
    size|colour|color|по|размер|цвет|nach|größe|farbe|par|taille|couleur|por|talla",
);

/// These start as if they only showed something.
pub const OPENING_AN_ACCOUNT: Phrases = Phrases(
    "open account|open an account|open my account|открыть вклад|открыть счет|ouvrir un compte|ouvrir mon compte|\
    ouvrir le compte|abrir cuenta|abrir una cuenta|abrir mi cuenta|abrir depósito",
);

/// What is lost or changed with these is only the state of the interface, or a list of one's own.
pub const PASSING: Phrases = Phrases(
    "filter*|search|selection|sorting|formatting|dialog|window|panel|sidebar|menu|banner|tab|field|input|cart|basket|\
    bag|wishlist|wish list|watchlist|favorites|favourites|comparison|queue|label|tag|star|coupon|promo code|edit|\
    editing|upload|attachment|notification|notice|hint|full screen|fullscreen|zoom|view|layout|\
    фильтр*|поиск*|выделение|выбор|сортировку|форматирование|окно|панель|меню|вкладку|поле|ввод|из корзины|избранно*|\
    сравнени*|закладки|закладок|метку|отметку|промокод|редактирование|загрузку|вложение|уведомление|подсказку|\
    полноэкранн*|масштаб|вид|\
    *filter|suche|suchbegriff|auswahl|sortierung|formatierung|fenster|menü|seitenleiste|eingabe*|*warenkorb|\
    merkliste|merkzettel|wunschliste|favoriten|vergleich|markierung|gutscheincode|bearbeitung|anhang|hinweis|\
    benachrichtigung|vollbild*|zoom|ansicht|\
    filtre*|recherche|sélection|tri|mise en forme|fenêtre|panneau|onglet|champ|saisie|panier|favoris|envies|\
    comparateur|étiquette|libellé|code promo|modification*|pièce jointe|notification|plein écran|zoom|vue|\
    filtro*|búsqueda|selección|formato|ventana|menú|pestaña|campo|cesta|carrito|favoritos|deseos|comparador|etiqueta|\
    cupón|edición|cambios|adjunto|aviso|notificación|pantalla completa|zoom|vista",
);

/// The plainest verbs of sending, which a page also uses for its own codes.
pub const DELIVERING: Phrases = Phrases("send|resend|отправить|*senden|*schicken|envoyer|renvoyer|enviar");

/// What a page sends only to the one who asks.
pub const TO_ONESELF: Phrases = Phrases("code|verification|sign in link|magic link|reset link|код|*code|código");

/// They pick one of several, which costs nothing unless the page says so.
pub const CHOOSING: Phrases =
    Phrases("select|choose|pick|выбрать|wählen|auswählen|choisir|sélectionner|elegir|seleccionar|escoger");

/// They lead to a next step, unless the page says that there is none.
pub const ONWARD: Phrases = Phrases(
    "next|continue|proceed|go|далее|дальше|продолжить|к оплате|к оформлению|weiter|fortfahren|fortsetzen|suivant|\
    suivante|continuer|poursuivre|siguiente|continuar|seguir",
);

/// They say which step comes next, so this is not the last.
pub const NAMED_STEPS: Phrases = Phrases(
    "continue to|proceed to|continue with|continue shopping|weiter zu|weiter zur|weiter zum|weiter mit|continuer vers|\
    continuer avec|passer au paiement|passer à l étape|continuar a|continuar al|продолжить покупки|continuar con",
);

/// They open a box for a review, and stand beside a price that has nothing to do with them.
pub const ASKING_OPINION: Phrases = Phrases("a review|your review|отзыв|bewertung|avis|opinión|reseña");

/// They keep or change something of one's own, and sites often send them by POST.
pub const KEEPING: Phrases = Phrases(
    "save|apply|update|change|set|add|create|upload|import|move|enable|turn on|verify|use|write|log on|\
    сохранить|применить|обновить|сменить|задать|добавить|создать|загрузить|переместить|включить|использовать|\
    в корзину|написать|указать|авторизоваться|\
    *speichern|übernehmen|anwenden|aktualisieren|ändern|festlegen|hinzufügen|erstellen|anlegen|hochladen|verschieben|\
    einlösen|verwenden|anmelden|schreiben|\
    enregistrer|sauvegarder|appliquer|mettre à jour|changer|définir|ajouter|créer|importer|déplacer|utiliser|\
    connexion|écrire|identifier|\
    guardar|aplicar|actualizar|cambiar|establecer|añadir|agregar|crear|subir|importar|mover|verificar|usar|canjear|\
    entrar|acceder|escribir|ordenar|ingresar|identificarse|identificarme",
);

/// In a form with a card's number, these go back or show the order once more.
pub const BEFORE_PAYING: Phrases = Phrases(
    "back|cancel|review|preview|назад|отмена|проверить|zurück|abbrechen|prüfen|übersicht|retour|annuler|vérifier|\
    récapitulatif|volver|atrás|cancelar|revisar|resumen",
);

/// Setting one is a matter of signing in.
pub const PASSWORDS: Phrases = Phrases("password|пароль|passwort|kennwort|mot de passe|contraseña");

/// What follows these is the name of a place, as in "Move to Done".
pub const MOVING: Phrases = Phrases("move to|переместить в|перенести в|verschieben nach|déplacer vers|mover a");

/// Shows a text before it is sent, or keeps it unsent.
pub const DRAFTING: Phrases = Phrases(
    "draft|for later|finish later|предпросмотр|черновик*|vorschau|entwurf|zwischenspeichern|aperçu|prévisualiser|\
    brouillon|plus tard|vista previa|previsualizar|borrador|más tarde",
);

/// Names of text areas in which Enter sends nothing.
pub const NOT_MESSAGES: Phrases = Phrases(
    "filter*|search|details|summary|history|options|settings|фильтр*|поиск*|suche|filtre*|recherche|filtro*|búsqueda",
);
