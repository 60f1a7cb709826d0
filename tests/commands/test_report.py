import pytest
from playwright.sync_api import expect, sync_playwright

from tests.toolchains import require
from tests.translating import make_tree

MARKUP = "</script><!--<img src=x onerror=document.title='ran'>"
FILES = {
    "ready.cu": "#include <cublas_v2.h>\n" + "// filler\n" * 20 + "void f(void *p) { cudaFree(p); }\n",
    "review.cu": "bool old(cudaDeviceProp p) { return p.major < 7; }\n",
    "image/a.cu": "#include <npp.h>\n",
    "image/b.cu": "#include <nppi.h>\nint b = cudaOdd();\n",
    "plain.cpp": "int plain;\n",
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=["--disable-quic"])


@pytest.fixture
def open_report(browser, cli, here):
    page, troubles = browser.new_page(), []
    page.on("pageerror", troubles.append)
    page.on("console", troubles.append)
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request))

    def run(files, flags="--to hip"):
        make_tree(here / "src", files)
        assert cli(f"report src -o report.html {flags}").status == 0
        page.goto((here / "report.html").as_uri())
        return page

    yield run
    page.close()
    assert troubles == []


def listed(page):
    return page.locator("tr.file button.link")


def test_it_sizes_the_port_and_ranks_what_is_in_the_way(open_report):
    page = open_report(FILES)
    expect(page.locator("#verdict")).to_contain_text(
        "The port touches 4 files. 3 errors in 2 files, and 1 warning"
    )
    expect(page.locator(".target .badge")).to_have_text(["1 ready", "1 to review", "2 blocked"])
    expect(page.locator("#causes .badge")).to_have_text(["UC103", "UC102", "UC202"])
    expect(page.locator("#causes li").first).to_contain_text("the only blocker in 1 file")
    expect(page.locator("#libraries td")).to_have_text(["NPP", "2", "no", "cuBLAS", "1", "yes"])
    expect(listed(page)).to_have_text(["image/b.cu", "image/a.cu", "review.cu", "ready.cu"])


def test_search_and_filters(open_report):
    page = open_report(FILES)
    page.fill("#search", "CUDAODD")
    expect(listed(page)).to_have_text(["image/b.cu"])
    page.fill("#search", "")
    page.select_option("#status", "review")
    expect(listed(page)).to_have_text(["review.cu"])
    page.select_option("#status", "")
    page.get_by_text("2 places in 2 files").click()
    expect(listed(page)).to_have_text(["image/b.cu", "image/a.cu"])
    page.click("#cause-filter")
    expect(listed(page)).to_have_count(4)


def test_a_diff_holds_its_findings_and_follows_the_target(open_report, cli):
    page = open_report(FILES, flags="")
    page.click("[data-target=hip]")
    page.get_by_role("button", name="ready.cu").click()
    expect(page.locator(".diff tr:has(+ tr.finding)")).to_contain_text("#include <cublas_v2.h>")
    expect(page.locator(".diff .added").last).to_have_text("void f(void *p) { hipFree(p); }")
    page.get_by_text("unchanged lines").click()
    right_side = page.locator(".diff td:nth-child(4):not(:empty)").all_text_contents()
    assert right_side == cli("translate src/ready.cu --to hip").out.splitlines()
    page.click("[data-target=opencl]")
    expect(page.locator(".diff th").last).to_have_text("ready.cpp")


def test_sources_and_names_stay_text(open_report):
    name, line = "<img src=x onerror=alert(1)>&amp;.cu", f"int a = cudaOdd(); // {MARKUP} {{{{ 1 }}}}"
    page = open_report({name: f'#include "{MARKUP}"\n{line} '.encode() + b"\xe9\n"})
    expect(listed(page)).to_have_text([name])
    listed(page).click()
    expect(page.locator(".diff td:nth-child(2)").last).to_have_text(f"{line} \ufffd")
    assert (page.locator("img").count(), page.title()) == (0, "Porting src from CUDA")


def test_a_thousand_files_are_listed_a_page_at_a_time(open_report):
    page = open_report({f"k{number}.cu": f"int a{number} = cudaFree(0);\n" for number in range(1000)})
    expect(listed(page)).to_have_count(100)
    page.click("#more-files")
    expect(listed(page)).to_have_count(200)
    page.fill("#search", "k987.")
    listed(page).click()
    expect(page.locator(".diff")).to_contain_text("a987 = hipFree(0)")


def test_it_replaces_no_source(cli, here):
    make_tree(here, FILES)
    assert cli("report . -o ready.cu").status == 2
    assert (here / "ready.cu").read_text() == FILES["ready.cu"]
