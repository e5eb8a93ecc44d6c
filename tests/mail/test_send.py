import os
import shutil
import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from inbox import mail_server
from project import staff

from appraisal.base.addresses import mailbox
from appraisal.base.errors import InputError
from appraisal.config.settings import Mail
from appraisal.mail.smtp import Server

EVERYONE = [row["email"] for row in staff()]


def test_each_owner_gets_the_releases_bytes_once_with_no_grade_outside_them(approved):
    (approved.reports / "letters" / "E001.pdf").write_text("a draft")
    with mail_server(approved) as inbox:
        approved.command("send")
        assert "Sent 0 letters" in approved.command("send")
    assert inbox.recipients == EVERYONE
    for n, row in enumerate(staff()):
        assert (
            inbox.attachment(n)
            == (approved.archive / f"1/data/letters/{row['id']}.pdf").read_bytes()
        )
        assert inbox.messages[n][1]["To"] == row["email"]
    texts = {
        (each["Subject"], each.get_body().get_content().replace(f"Dear {row['name']},", ""))
        for row, (_, each) in zip(staff(), inbox.messages, strict=True)
    }
    assert len(texts) == 1


def test_a_missing_or_shared_address_is_held_and_after_the_fix_only_those_letters_go(published):
    published.correct("E001", email="")
    published.correct("E002", email="E003@Example.org")
    published.close(send=False)
    with mail_server(published) as inbox:
        said = published.command("send", exits=1)
        assert all(f"E00{n}: held" in said for n in (1, 2, 3)) and inbox.recipients == EVERYONE[3:]
        published.write_table(staff())
        published.close(send=False)
        published.command("send")
        assert inbox.recipients[9:] == EVERYONE[:3]
        shutil.rmtree(published.archive / "2")
        assert "a release that is gone" in published.command("send", exits=1)
    published.command("run")
    assert "a release that is gone" in published.command("approve", "--by", "Dana", exits=1)


def test_the_address_of_someone_with_no_letter_gets_nobody_elses(approved):
    with mail_server(approved) as inbox:
        approved.command("send")
        approved.correct("E001", email=EVERYONE[1])
        approved.correct("E002", rating="")
        approved.close(send=False)
        said = approved.command("send", exits=1)
    assert "E001: held" in said and inbox.recipients == EVERYONE
    assert "E002 was sent a letter that has since been withdrawn" in said


def test_temporary_failures_are_retried_and_permanent_ones_listed(approved):
    with mail_server(approved) as inbox:
        inbox.replies = {EVERYONE[0]: ["451 Try later"], EVERYONE[1]: ["550 No such user"]}
        for _ in range(2):
            assert "E002 <e002@example.org>: refused" in approved.command("send", exits=1)
            assert inbox.recipients == [*EVERYONE[2:], EVERYONE[0]]
        approved.command("send", "--retry-refused")
    assert sorted(inbox.recipients) == EVERYONE


@pytest.mark.parametrize(("flag", "copies"), [("--received", 1), ("--resend", 2)])
def test_a_message_of_unknown_fate_waits_for_a_decision(approved, flag, copies):
    with mail_server(approved) as inbox:
        inbox.hang_up_on = EVERYONE[4]
        for _ in range(2):
            assert "E005 <e005@example.org>: fate unknown" in approved.command("send", exits=1)
            assert inbox.recipients == EVERYONE
        inbox.hang_up_on = None
        approved.command("send", flag, "E005")
    assert inbox.recipients.count(EVERYONE[4]) == copies


def test_chinese_headers_and_file_names_arrive_intact(published):
    published.correct("E001", id="员工一")
    published.configure(language="zh", organisation="示例公司").close(send=False)
    with mail_server(published, {"sender": "人事部 <hr@example.org>"}) as inbox:
        published.command("send")
    message = inbox.messages[0][1]
    assert (message["From"], message["Subject"]) == (
        "人事部 <hr@example.org>",
        "2026Q4绩效考核结果通知书",
    )
    assert next(message.iter_attachments()).get_filename() == "员工一.pdf"
    assert "示例公司" in message.get_body().get_content()


def test_nothing_goes_from_a_release_that_does_not_verify(approved):
    (approved.archive / "1/data/letters/E012.pdf").unlink()
    with mail_server(approved) as inbox:
        assert "E012.pdf was removed" in approved.command("send", exits=1)
    assert not inbox.messages


@pytest.mark.parametrize("security", [None, "tls"])
def test_the_certificate_is_checked_and_the_password_comes_from_the_environment(approved, security):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(approved / "ca.pem")
    options = (
        {"ssl_context": context, "auth_require_tls": False}
        if security
        else {"tls_context": context}
    )

    def check(server, session, envelope, mechanism, given):
        refusal = "534 5.7.9 Application-specific password required"
        is_right = given == (b"hr", "sésame".encode())
        return AuthResult(success=is_right, handled=False, message=None if is_right else refusal)

    def send(password, exits):
        return approved.command(
            "send", exits=exits, env=os.environ | {"APPRAISAL_SMTP_PASSWORD": password}
        )

    options["auth_exclude_mechanism"] = ["PLAIN" if security else "LOGIN"]
    settings = {"username": "hr", "security": security}
    with mail_server(approved, settings, authenticator=check, **options) as inbox:
        assert "certificate fails" in send("sésame", 1)
    with mail_server(
        approved, settings | {"ca_file": "ca.pem"}, authenticator=check, **options
    ) as inbox:
        assert 'password required". Google wants an app password' in send("wrong", 1)
        send("sésame", 0)
    assert inbox.recipients == EVERYONE


def test_plain_mail_is_for_loopback_alone(approved):
    with pytest.raises(InputError, match="only to this machine"):
        Server(Mail(host="mail.invalid", sender="hr@example.org", security="none"), "", None)
    with mail_server(approved, {"security": "starttls"}) as inbox:
        assert "STARTTLS" in approved.command("send", exits=1)
    assert not inbox.messages


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Ann O'Neil <ann.o'neil@Example.ORG>", "ann.o'neil@example.org"),
        ("Ash, Ann <ann@example.org>", "ann@example.org"),
        ("ada@Müller.example", "ada@xn--mller-kva.example"),
        ("ada@straße.example", "ada@xn--strae-oqa.example"),
        ("Ann <a@example.org>; Bo <b@example.org>", None),
        ("a@example.org, b@example.org", None),
        ("a@example.org <b@example.org>", None),
        ("a@example.org\r\nBcc: b@example.org", None),
        ("=?utf-8?q?b?=@example.org", None),
        ("n/a", None),
    ],
)
def test_a_cell_gives_one_address_or_none(text, address):
    assert mailbox(text) == address
