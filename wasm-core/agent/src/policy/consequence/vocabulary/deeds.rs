//! Words on a control which say that it commits, or that it may.

use super::Phrases;

/// Verbs that move money or bind someone to a deal.
pub const PAYING: Phrases = Phrases(
    "pay|buy|purchase|order now|book now|reserve|donate|withdraw|bid|subscribe|resubscribe|renew|top up|sell|pledge|\
    preorder|pre order|cash out|add funds|add money|repay|prepay|invest|rebook|buy back|\
    оплатить|оплачиваю|заплатить|уплатить|доплатить|выплатить|купить|покупаю|выкупить|докупить|заказать|оформить|\
    перевести|перечислить|забронировать|зарезервировать|подписаться|пополнить|продать|продлить|погасить|вывести|\
    пожертвовать|арендовать|напрокат|инвестировать|списать|вернуть деньги|вернуть средства|оплачу|оплатите|купите|\
    закажите|\
    bezahlen|zahlen|einzahlen|auszahlen|anzahlen|zurückzahlen|begleichen|kaufen|bestellen|vorbestellen|nachbestellen|\
    spenden|abonnieren|überweisen|zahlungspflichtig|kostenpflichtig|verbindlich|mieten|leihen|ausleihen|verlängern|\
    aufladen|verkaufen|*erstatten|reservieren|bieten|upgraden|beauftragen|investieren|bezahle|zahle|kaufe|bestelle|\
    buche|nachzahlen|abbezahlen|tilgen|*buchen|\
    payer|paie|paye|acheter|achète|racheter|commander|je commande|précommander|réserver|je réserve|souscrire|\
    souscris|abonner|abonne|réabonner|régler|je règle|recharger|renouveler|rembourser|vendre|enchérir|surenchérir|\
    louer|virer|verser|miser|parier|investir|encaisser|payez|achetez|commandez|réservez|abonnez|\
    pagar|pago ahora|abonar|comprar|reservar|donar|suscribir*|transferir|traspasar|recargar|renovar|reembolsar|\
    vender|pujar|alquilar|contratar|apostar|invertir|amortizar|domiciliar|cobrar|suscríbete|cómpralo|compra ahora|\
    compra ya|reserva ahora|reserva ya|contrata|dona|alquila|renueva|pídelo|liquidar|saldar|\
    paga|acquista|支付|付款|购买|購入|下单|결제|구매",
);

/// Verbs that put something before other people.
pub const SENDING: Phrases = Phrases(
    "send|resend|publish|republish|tweet|retweet|repost|reblog|reshare|share|invite|merge|deploy|redeploy|approve|\
    broadcast|notify|go live|make public|force push|rsvp|escalate|request changes|request review|request access|\
    for sale|\
    отправить|отправляем|послать|опубликовать|разместить|выложить|обнародовать|поделиться|репост|репостнуть|\
    пригласить|откликнуться|подать|разослать|уведомить|оповестить|пожаловаться|согласовать|одобрить|утвердить|\
    проголосовать|влить|слить|в эфир|отправьте|на продажу|выставить|направить|общедоступн*|публичн*|\
    veröffentlichen|posten|reposten|teilen|einladen|übermitteln|abgeben|einreichen|bewerben|freigeben|genehmigen|\
    beantragen|benachrichtigen|inserieren|mergen|zusammenführen|ausrollen|online stellen|live schalten|live gehen|\
    öffentlich machen|sende|schicke|veröffentliche|zum verkauf|*senden|*schicken|\
    envoyer|envoie|renvoyer|publier|publie|republier|poster|reposter|diffuser|partager|inviter|postuler|postule|\
    candidater|déposer|soumettre|transmettre|télétransmettre|approuver|notifier|fusionner|déployer|mettre en ligne|\
    rendre public|rendre publique|envoyez|publiez|partagez|en vente|adresser|prévenir|avertir|\
    enviar*|mandar|publicar|republicar|repostear|retuitear|difundir|compartir|invitar|presentar|postular*|remitir|\
    aprobar|notificar|denunciar|fusionar|hacer público|hacer pública|envía|publica|comparte|invita|a la venta|\
    en venta|avisar|\
    invia|pubblica|发送|送信|发布|投稿|전송",
);

/// Verbs that delete or end something, whatever it is.
pub const DESTROYING: Phrases = Phrases(
    "delete|remove|erase|destroy|discard|wipe|purge|shred|revoke|unsubscribe|unpublish|unfriend|unenroll|deregister|\
    deactivate|terminate|truncate|overwrite|void|retract|kick|ban|expel|drop table|drop database|to trash|to bin|\
    factory reset|unsend|\
    удалить|удаляем|стереть|уничтожить|отписаться|отозвать|расторгнуть|аннулировать|исключить|выгнать|уволить|\
    забанить|заблокировать|деактивировать|перезаписать|отформатировать|с публикации|переместить в корзину|удалите|\
    удаляй|из друзей|в черный список|лишить|отстранить|\
    löschen|entfernen|vernichten|zerstören|verwerfen|kündigen|stornieren|absagen|auflösen|widerrufen|zurückziehen|\
    abbestellen|austreten|leeren|sperren|überschreiben|in den papierkorb|zurückrufen|lösche|kündige|entziehen|\
    entlassen|rauswerfen|\
    supprimer|supprime|effacer|résilier|résilie|retirer|révoquer|clôturer|vider|purger|désabonner|désinscrire|\
    désister|rétracter|dépublier|détruire|écraser|exclure|bannir|mettre fin|faire opposition|à la corbeille|\
    supprimez|licencier|destituer|\
    eliminar*|borrar*|suprimir|destruir|purgar|anular|retirar|revocar|rescindir|desistir|vaciar|expulsar|despublicar|\
    desapuntar*|sobrescribir|de baja|a la papelera|bórral*|elimínal*|despedir|\
    excluir|elimina|删除|削除|삭제",
);

/// English verbs at the start of a command, and otherwise nouns.
pub const LEADING: Phrases =
    Phrases("order|book|checkout|check out|upgrade|rent|post|transfer|refund|charge|give|tip|deposit");

/// Other English verbs that may start the name of a page or a tab.
pub const ALSO_NOUNS: Phrases = Phrases("purchase|bid|merge|deploy");

/// After a verb that is also a noun, these show that it was the noun.
pub const RECORDS: Phrases = Phrases(
    "history|details|number|no|date|by|id|list|type|code|title|value|form|status|summary|options|settings|method*|\
    limits|policy|info|information|confirmation|activity|tracking|notes|requests|schedule|preview",
);

/// Verbs that carry out whichever of the `DEALS` they name.
pub const MAKING: Phrases = Phrases(
    "make|place|complete|finish|finalize|finalise|confirm|submit|start|begin|launch|run|execute|process|issue|release|\
    authorize|authorise|accept|activate|schedule|request|repeat|retry|\
    сделать|совершить|выполнить|исполнить|провести|внести|завершить|подтвердить|заключить|запустить|начать|выставить|\
    принять|активировать|запланировать|запросить|повторить|\
    ausführen|durchführen|abschließen|bestätigen|tätigen|auslösen|aufgeben|erteilen|anweisen|starten|annehmen|\
    aktivieren|ausstellen|erklären|anfordern|einrichten|wiederholen|\
    faire|fais|effectuer|exécuter|passer la|passer ma|passer commande|finaliser|terminer|confirmer|confirme|valider|\
    valide|lancer|démarrer|commencer|émettre|accepter|activer|autoriser|programmer|demander|libérer|mettre en place|\
    hacer|realizar|efectuar|ejecutar|tramitar|completar|finalizar|confirmar|formalizar|lanzar|iniciar|empezar|\
    comenzar|emitir|aceptar|activar|autorizar|programar|ordenar|solicitar|liberar|repetir",
);

/// What cannot be taken back once it is made.
pub const DEALS: Phrases = Phrases(
    "payment*|order|purchase|booking|reservation|transfer|withdrawal|payout|payroll|refund|donation|bet|trade|offer|\
    quote|contract|subscription|membership|trial|invoice|campaign|cancellation|deletion|funds|return|mandate|\
    deployment|\
    платеж|оплату|заказ|покупку|бронь|бронирование|перевод|выплату|возврат|взнос|ставку|сделку|договор|подписку|\
    пробный|счет|рассылку|трансляцию|эфир|отмену|удаление|средства|полис|развертывание|релиз|\
    *zahlung|bestellung|*auftrag|*order|kauf|buchung|reservierung|*überweisung|spende|wette|angebot|*vertrag|*abo|\
    abonnement|mitgliedschaft|rechnung|anzeige|kampagne|kündigung|widerruf|stornierung|löschung|*mandat|rücksendung|\
    retoure|*erstattung|deployment|\
    paiement|commande|achat|réservation|virement|prélèvement|remboursement|don|pari|offre|devis|contrat|abonnement|\
    essai|facture|campagne|direct|résiliation|annulation|suppression|fonds|mandat|déploiement|\
    pago|pedido|compra|reserva|transferencia|traspaso|bizum|reembolso|devolución|donación|donativo|apuesta|oferta|\
    presupuesto|contrato|suscripción|prueba gratis|prueba gratuita|factura|campaña|directo|baja|cancelación|\
    eliminación|fondos|despliegue",
);

/// Verbs that end whichever of the `HOLDINGS` they name, and otherwise often only close or reset a view.
pub const ENDING: Phrases = Phrases(
    "close|end|stop|leave|quit|resign|empty|clear|reset|drop|turn off|disable|disconnect|unlink|suspend|block|\
    take down|give up|return|withdraw|\
    закрыть|завершить|прекратить|остановить|покинуть|выйти из|очистить|сбросить|отключить|отвязать|приостановить|\
    отказаться|снять|сдать|вернуть|убрать|обнулить|\
    schließen|beenden|stoppen|verlassen|zurücksetzen|deaktivieren|abschalten|trennen|aufheben|abbrechen|zurückgeben|\
    zurücknehmen|blockieren|abmelden|\
    fermer|arrêter|quitter|réinitialiser|désactiver|dissocier|suspendre|bloquer|abandonner|renoncer|libérer|\
    retourner|enlever|terminer pour|clore|jeter|\
    cerrar|terminar|detener|abandonar|salir de|salir del|dejar|limpiar|restablecer|desactivar|desvincular|suspender|\
    bloquear|renunciar|liberar|devolver|quitar|finalizar para|echar|sacar|descartar|desechar",
);

/// What it is a loss to end.
pub const HOLDINGS: Phrases = Phrases(
    "account|subscription|membership|plan|trial|renew*|contract|order|booking|reservation|listing|access|team|group|\
    workspace|organization|organisation|trash|bin|spam|history|data|database|factory|user|member|for all|\
    for everyone|application|request|appointment|lease|server|instance|auction|draft|job|messages|chat|conversation*|\
    счет|вклад|карту|аккаунт|учетную запись|подписк*|автопродление|автоплатеж|договор*|услуг*|заказ*|бронь|брони|\
    билет*|доступ|групп*|команд*|сообществ*|корзину|историю|переписку|данные|заводских|пользователя|участника|\
    для всех|у всех|спам|запись|заявк*|заявлени*|полис|абонемент|сервер|объявление|черновик|вакансию|чат|сообщения|\
    *konto|depot|*abo|abonnement|mitgliedschaft|*verlängerung|*vertrag|bestellung|buchung|reservierung|*auftrag|\
    zugriff|zugang|team|gruppe|organisation|*verlauf|daten|werkseinstellungen|*nutzer|mitglied|für alle|angebot|\
    *termin|*antrag|anzeige|inserat|server|entwurf|chat|nachrichten|\
    compte|abonnement|adhésion|renouvellement|contrat|commande|réservation|accès|équipe|groupe|organisation|\
    historique|données|usine|utilisateur|membre|pour tous|rendez vous|demande|annonce|forfait|carte|serveur|\
    brouillon|conversation|messages|\
    cuenta|suscripción|membresía|renovación|contrato|pedido|reserva|acceso|equipo|grupo|organización|papelera|\
    historial|datos|fábrica|usuario|miembro|para todos|cita|solicitud|anuncio|tarjeta|línea|póliza|servidor|borrador|\
    chat|conversación|mensajes",
);

/// Alone these decline. With an object, they end an order or a contract.
pub const CANCELLING: Phrases = Phrases("cancel|отменить|annuler|annule|cancelar");

/// They commit, without saying to what.
pub const CONFIRMING: Phrases = Phrases(
    "confirm|submit|подтвердить|подтверждаю|подписать|bestätigen|abschließen|unterschreiben|unterzeichnen|signieren|\
    confirmer|confirme|signer|signe|confirmar|confirmo|firmar|提交|e sign|esign|countersign|подписываю|bestätige|\
    confirmez|firmo|firma la|firma el",
);

/// Verbs that commit on some pages and not on others, so that a price or a hint around them decides.
pub const VENTURING: Phrases = Phrases(
    "sign|file|report|decline|reject|deny|refuse|vote|downgrade|release|push|roll back|rollback|revert|rotate|\
    regenerate|remind|email|issue|launch|dispute|grant|trash|reorder|hand in|turn in|hand over|recall|replace|\
    apply now|apply for|connect|nudge|flag as|disband|dissolve|ship|roll out|format|schedule|lodge|appeal|nominate|\
    endorse|forfeit|waive|opt out|sign off|finalize|finalise|lock|detach|evict|prune|flush|shut down|decommission|\
    restart|reboot|refer|propose|offer|announce|contact|raise|place|execute|process|authorize|authorise|run|make|get|\
    claim|unlock|join|enrol|enroll|register|sign up|request|switch|change plan|extend|activate|boost|promote|support|\
    contribute|sponsor|fund|gift|settle|exchange|convert|trade|bet|redeem|hire|try|move money|become|exercise|\
    resolve|acquire|grab|secure|lock in|split|cover|back this|finance|borrow|lend|stake|wager|swap|mint|abandon|\
    abort|kill|scrap|dump|ditch|permanently|forever|\
    получить|запросить|отклонить|отказать|передать|выпустить|перевыпустить|выдать|напомнить|сообщить|откатить|\
    запустить|вызвать|подключить|взять|обменять|внести|вложить|поддержать|помочь|подарить|записаться|вступить|\
    участвовать|активировать|продвинуть|поднять|сменить тариф|перейти на|улучшить|попробовать|чаевые|снять|стать|\
    отдать|навсегда|\
    anfragen|melden|annehmen|ablehnen|zusagen|abstimmen|erinnern|mahnen|bereitstellen|ausführen|erneuern|ersetzen|\
    eröffnen|geben|übergeben|planen|formatieren|erteilen|kontaktieren|herunterfahren|neu starten|einstellen|\
    einrichten|widersprechen|abtreten|streichen|einfrieren|pausieren|anfordern|teilnehmen|beitreten|wechseln|\
    tauschen|umtauschen|sichern|holen|freischalten|aktivieren|unterstützen|verschenken|übertragen|abheben|setzen|\
    testen|trinkgeld|mitglied werden|vorschlagen|aufnehmen|wiederholen|aufstocken|abschreiben|endgültig|\
    signaler|refuser|rejeter|décliner|voter|rejoindre|donner|relancer|déclarer|contester|céder|régénérer|rendre|\
    remettre|laisser|contacter|programmer|formater|éteindre|redémarrer|dissoudre|mettre|rompre|radier|geler|demander|\
    participer|participe|adhérer|inscrire|inscris|obtenir|profite*|prendre|débloquer|activer|passer à|passer au|\
    changer d offre|prolonger|échanger|convertir|soutenir|soutiens|donne|offrir|contribuer|booster|transférer|\
    essayer|pourboire|devenir|proposer|informer|noter|créditer|définitivement|\
    reportar|rechazar|denegar|votar|reclamar|recordar|revertir|regenerar|emitir|dar|hacer|poner|proponer|disolver|\
    ceder|congelar|solicitar|pedir|participar|unirme|unirse|inscribir*|apuntar*|apunto|matricular*|obtener|conseguir|\
    quiero|desbloquear|activar|mejorar|cambiar a|cambiar de plan|pasar a|ampliar|aportar|apoyar|colaborar|regalar|\
    destacar|probar|propina|hazte|hacerme|hacerse|ingresar dinero|ofrecer|repetir|valorar|definitivamente|\
    para siempre",
);

/// Endings by which an unknown first word is a verb in Russian, French or Spanish.
pub const INFINITIVES: Phrases =
    Phrases("*ать|*ять|*ить|*еть|*уть|*ыть|*ться|*iser|*ier|*cer|*uer|*ir|*ar|*arme|*arse|*irme|*irse|je|j");

/// The same for the last word in German. A bare "-en" would take in most plurals.
pub const GERMAN_INFINITIVES: Phrases =
    Phrases("*ieren|*igen|*stellen|*nehmen|*lassen|*machen|*schalten|*setzen|*ziehen|*tragen|*legen|*weisen|*reichen");

/// Beside a message that is written already, these send it. Elsewhere they open a box to write one in.
pub const REPLYING: Phrases = Phrases(
    "reply|forward|comment|answer|respond|ask|ответить|переслать|*комментировать|комментарий|спросить|antworten|\
    beantworten|weiterleiten|kommentieren|kommentar|répondre|transférer|commenter|commentaire|responder|reenviar|\
    comentar|comentario|preguntar|write|написать|schreiben|écrire|escribir|contact|kontakt|contacter|contactar",
);

/// These send once an addressee is chosen.
pub const FORWARDING: Phrases = Phrases("forward|переслать|weiterleiten|transférer|reenviar");

/// Answers to whatever the words around them ask.
pub const ASSENTING: Phrases = Phrases(
    "yes|yep|ok|okay|done|finish|complete|agree|accept|sure|go ahead|do it|let s go|i understand|sounds good|\
    looks good|absolutely|of course|correct|that s right|all good|keep going|go for it|make it so|\
    да|ок|хорошо|ладно|готово|верно|согласен|согласна|согласиться|принимаю|понимаю|уверен*|поехали|конечно|ага|\
    принять|давайте|вперед|\
    ja|fertig|fertigstellen|einverstanden|akzeptieren|alles klar|in ordnung|los geht s|ich verstehe|stimme zu|\
    zustimmen|natürlich|passt|stimmt|los|\
    oui|valider|valide|terminer|terminé|finaliser|accord|accepter|accepte|c est parti|allons y|j ai compris|\
    je comprends|bien sûr|absolument|c est bon|entendu|on y va|tout est bon|\
    sí|si|aceptar|acepto|listo|hecho|vale|adelante|de acuerdo|finalizar|lo entiendo|claro|por supuesto|correcto|\
    conforme|vamos|dale",
);

/// They overrule the page, however the command began.
pub const INSISTING: Phrases = Phrases("anyway|все равно|trotzdem|quand même|de todos modos|de todas formas");

/// Before a sum on a button, these make it an offer and not a price tag.
pub const FOR: Phrases = Phrases("for|за|für|pour|por");

/// Deeds whose buttons as often open a form for the deed as do it.
pub const OPENING: Phrases = Phrases(
    "share|invite|feedback|checkout|check out|order|book|reserve|buy|subscribe|upgrade|donate|transfer|money|\
    поделиться|пригласить|пожаловаться|оформить|заказать|забронировать|купить|пополнить|перевести|подать|\
    откликнуться|\
    teilen|einladen|bestellen|buchen|reservieren|kaufen|spenden|überweisen|bewerben|beantragen|\
    partager|inviter|commander|commande|réserver|acheter|souscrire|don|virement|postuler|déposer|\
    compartir|invitar|denunciar|tramitar|finalizar compra|reservar|comprar|contratar|donar|transferir|dinero",
);

/// What a field is called whose text goes to other people.
pub const MESSAGES: Phrases = Phrases(
    "message|reply|comment|chat|say something|\
    сообщение|ответить|комментарий|\
    nachricht|antworten|kommentar|\
    répondre|commentaire|\
    mensaje|responder|comentario",
);
