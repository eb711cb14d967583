"""Uploads folders to the Hugging Face Hub."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError

from ..inference.checkpoint import PAIRED_SEGMENTER, SHIPPED, Checkpoint
from ..inference.errors import InputError, first_line
from ..inference.message import Message, Option, gettext
from ..project_files import project_file

logger = logging.getLogger(__name__)

MODEL_PLACEHOLDER = "REPO_OR_FOLDER"  # in a card, until the model has an address
# What an earlier upload left in these goes, or a Space would run a mix of two versions.
_OWN_FOLDERS = ("dialogic", PAIRED_SEGMENTER)


class Publisher:
    """Signs in at once, so that a missing or wrong token shows before any long work."""

    def __init__(self) -> None:
        if not get_token():
            raise InputError(
                gettext(
                    "No Hub token. Run `hf auth login`, or set HF_TOKEN to a token that may write."
                )
            )
        self.api = HfApi()
        with _explained(gettext("Cannot sign in.")):
            self.user = self.api.whoami()["name"]

    def repo_id(self, name: str) -> str:
        return name if "/" in name else f"{self.user}/{name}"

    def upload(
        self, folder: Path, repo_id: str, private: bool, space_sdk: str | None = None
    ) -> None:
        """One commit. Files that are already there are not sent again."""
        repo_type = "space" if space_sdk else None
        with _explained(gettext("Cannot write {repo}.", repo=repo_id)):
            url = self.api.create_repo(
                repo_id, private=private, repo_type=repo_type, space_sdk=space_sdk, exist_ok=True
            )
            is_private = self.api.repo_info(repo_id, repo_type=repo_type).private
            if private and not is_private:
                raise InputError(
                    gettext(
                        "{repo} exists and is public, so nothing was uploaded to it.", repo=repo_id
                    ),
                    gettext(
                        "To update it, add {option} "
                        "(in a training script: --hub_private_repo false).",
                        option=Option("public"),
                    ),
                )
            self.api.upload_folder(
                repo_id=repo_id,
                folder_path=folder,
                repo_type=repo_type,
                commit_message="Upload with dialogic",
                delete_patterns=[f"{name}/*" for name in _OWN_FOLDERS],
            )
            if is_private and not private:  # create_repo leaves an existing repo as it is
                self.api.update_repo_settings(repo_id, private=False, repo_type=repo_type)
        logger.info("Published %s (%s)", url, "private" if private else "public")


def push_checkpoint(publisher: Publisher, folder: Path, name: str, private: bool) -> None:
    """Upload a run's model to the Hub, with its code and card."""
    repo_id = publisher.repo_id(name)
    with tempfile.TemporaryDirectory() as scratch:
        stage_checkpoint(Checkpoint(folder), Path(scratch), repo_id)
        publisher.upload(Path(scratch), repo_id, private)


def stage_checkpoint(checkpoint: Checkpoint, folder: Path, repo_id: str) -> None:
    """Copy the model, its code and its card for upload. Nothing else of a run is sent."""
    from ..inference.standalone import add_code

    copy_model(checkpoint, folder)
    add_code(folder)
    if any(folder.glob("*.py")):
        shutil.copyfile(project_file("LICENSE"), folder / "LICENSE-CODE")
    shipped = checkpoint.folder == SHIPPED
    card = project_file("model_cards/joint.md") if shipped else checkpoint.folder / "README.md"
    if card.exists():
        stage_card(card, folder, repo_id)


def copy_model(checkpoint: Checkpoint, folder: Path) -> None:
    """Copy a checkpoint, with its paired segmenter if it has one."""
    from ..inference.standalone import add_segmenter, copy_checkpoint  # these import torch

    copy_checkpoint(checkpoint, folder)
    if segmenter := checkpoint.paired_segmenter():
        add_segmenter(folder, segmenter)


def stage_card(card: Path, folder: Path, repo_id: str) -> None:
    """Copy a card to `folder` as README.md, with the repo's address filled in."""
    text = card.read_text(encoding="utf-8").replace(MODEL_PLACEHOLDER, repo_id)
    (folder / "README.md").write_text(text, encoding="utf-8")


def public_name(model: str) -> str | None:
    """Give a model's Hub id for a card, or None for a local path, which is private."""
    return None if Path(model).exists() else model


@contextmanager
def _explained(failure: Message) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        raise InputError(
            failure, _reason(error), gettext("Running the command again is safe.")
        ) from None


def _reason(error: Exception) -> Message:
    def without_token(said: str) -> str:
        return said.replace(get_token() or "\0", "***")

    cause = error if isinstance(error, HfHubHTTPError) else error.__cause__
    if not isinstance(cause, HfHubHTTPError):
        said = without_token(first_line(error)).rstrip(".")
        if isinstance(error, ValueError):
            return gettext("The Hub's client refused: {reason}.", reason=said)
        return gettext("The connection to the Hub failed ({reason}).", reason=said)
    status = cause.response.status_code
    if status == 401:
        return gettext("The Hub does not accept the token. Run `hf auth login` with a new one.")
    if status == 402:
        return gettext(
            "The Hub asks for a paid plan, as it does for a Gradio Space. To publish the "
            "rest, add {option} model metrics.",
            option=Option("only"),
        )
    if status == 403:
        return gettext(
            "The Hub refused. Check the owner's name, and that the token may write there."
        )
    reason = without_token(cause.server_message or "") or gettext("no reason given")
    return gettext("The Hub answered {status} ({reason}).", status=status, reason=reason)
